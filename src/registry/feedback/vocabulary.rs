//! The closed classifications that stand in for what people wrote.

use crate::descriptor::whitelist;

whitelist! {
    /// Every period that some feedback read takes.
    FeedbackWindow {
        PreviousUtcHour = "previous-utc-hour",
        Last24Hours = "last-24-hours",
        Last7Days = "last-7-days",
        Last30Days = "last-30-days",
        Last90Days = "last-90-days",
    }
}

whitelist! {
    /// A part of the product.
    Surface {
        SiteAbout = "site.about",
        AdminAnalytics = "admin.analytics",
        AdminCapabilities = "admin.capabilities",
        AdminFeatureFlags = "admin.feature-flags",
        AdminFeedback = "admin.feedback",
        AdminModeration = "admin.moderation",
        AdminUsers = "admin.users",
        SiteChatbot = "site.chatbot",
        SiteGenerator = "site.generator",
        SiteGpuDemo = "site.gpu-demo",
        SiteHome = "site.home",
        GamePlayerSystem = "game.player-system",
        AccountProfile = "account.profile",
        SiteVideo = "site.video",
    }
}

whitelist! {
    /// The kind of a bug, as its reporter chose it.
    IssueType {
        VisualLayout = "visual-layout",
        Functionality = "functionality",
        Gameplay = "gameplay",
        PerformanceStability = "performance-stability",
        Accessibility = "accessibility",
        ContentLocalisation = "content-localisation",
        AccountAccess = "account-access",
        Other = "other",
    }
}

whitelist! {
    /// What a piece of feedback is about, or is meant to do.
    Intent {
        VisualLayout = "visual-layout",
        Functionality = "functionality",
        Gameplay = "gameplay",
        PerformanceStability = "performance-stability",
        Accessibility = "accessibility",
        ContentLocalisation = "content-localisation",
        AccountAccess = "account-access",
        Other = "other",
        Praise = "praise",
        Suggestion = "suggestion",
        Confusion = "confusion",
        Frustration = "frustration",
    }
}

whitelist! {
    /// A topic that feedback touches.
    Theme {
        Navigation = "navigation",
        VisualDesign = "visual-design",
        GameControls = "game-controls",
        Rendering = "rendering",
        Responsiveness = "responsiveness",
        Stability = "stability",
        Accessibility = "accessibility",
        Localisation = "localisation",
        AccountAccess = "account-access",
        OverallExperience = "overall-experience",
        Other = "other",
    }
}

whitelist! {
    /// The tone of a piece of feedback.
    Sentiment {
        VeryNegative = "very-negative",
        Negative = "negative",
        Mixed = "mixed",
        Neutral = "neutral",
        Positive = "positive",
        VeryPositive = "very-positive",
        NotDetected = "not-detected",
    }
}

whitelist! {
    /// A severity or a number of stars, as a bucket's id.
    Rating { One = "1", Two = "2", Three = "3", Four = "4", Five = "5" }
}
