//! What may be asked, and what each question yields.

use crate::descriptor::whitelist;

pub(super) const REPORT_PATH: &str = "/api/ops/analytics/report";

whitelist! {
    /// What a report counts.
    AnalyticsMetric {
        TotalEvents = "totalEvents",
        ErrorEvents = "errorEvents",
        FatalEvents = "fatalEvents",
        UniqueIdentities = "uniqueIdentities",
        UniqueIpHashes = "uniqueIpHashes",
        ThresholdTriggerCount = "thresholdTriggerCount",
    }
}

whitelist! {
    /// How a report breaks a metric down.
    AnalyticsDimension {
        Timeline = "timeline",
        Source = "source",
        Component = "component",
        Action = "action",
        ErrorFingerprint = "errorFingerprint",
    }
}

whitelist! {
    /// A ready-made report.
    AnalyticsPreset {
        AdminOverview = "adminOverview",
        RecentErrors = "recentErrors",
        NotificationsHealth = "notificationsHealth",
    }
}

whitelist! {
    /// A field of a report.
    ReportSection {
        Summary = "summary",
        Timeline = "timeline",
        TopSources = "topSources",
        TopComponents = "topComponents",
        TopActions = "topActions",
        TopErrorFingerprints = "topErrorFingerprints",
        ThresholdTriggers = "thresholdTriggers",
        AlertPolicies = "alertPolicies",
        Advisories = "advisories",
    }
}

impl AnalyticsMetric {
    /// The dimensions that fit this metric.
    pub const fn dimensions(self) -> &'static [AnalyticsDimension] {
        use AnalyticsDimension::*;
        match self {
            Self::TotalEvents => &[Timeline, Source, Component, Action],
            Self::ErrorEvents | Self::FatalEvents => &[Timeline, ErrorFingerprint],
            Self::UniqueIdentities | Self::UniqueIpHashes => &[Timeline],
            Self::ThresholdTriggerCount => &[ErrorFingerprint],
        }
    }

    /// The sections that a report on this metric fills.
    pub const fn sections(self) -> &'static [ReportSection] {
        use ReportSection::*;
        match self {
            Self::TotalEvents => &[Summary, Timeline, TopSources, TopComponents, TopActions],
            Self::ErrorEvents | Self::FatalEvents => {
                &[Summary, Timeline, TopErrorFingerprints, ThresholdTriggers]
            }
            Self::UniqueIdentities | Self::UniqueIpHashes => &[Summary, Timeline],
            Self::ThresholdTriggerCount => &[Summary, TopErrorFingerprints, ThresholdTriggers],
        }
    }
}

impl AnalyticsPreset {
    /// The paths that the host reads for this preset.
    pub const fn routes(self) -> &'static [&'static str] {
        match self {
            Self::AdminOverview | Self::RecentErrors => &[REPORT_PATH],
            Self::NotificationsHealth => &[
                "/api/ops/analytics/alert-policies",
                "/api/ops/analytics/advisories",
            ],
        }
    }

    /// The sections that this preset fills.
    pub const fn sections(self) -> &'static [ReportSection] {
        match self {
            Self::AdminOverview => AnalyticsMetric::TotalEvents.sections(),
            Self::RecentErrors => AnalyticsMetric::ErrorEvents.sections(),
            Self::NotificationsHealth => &[ReportSection::AlertPolicies, ReportSection::Advisories],
        }
    }
}
