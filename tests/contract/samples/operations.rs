use mcp_admin_contracts::registry::{analytics::*, capabilities::*, feature_flags::*, users::*};
use serde_json::json;

use super::{Samples, noon};

pub(super) fn flags(samples: &mut Samples) {
    let state = FeatureFlagState::builder()
        .id("beta")
        .default_value("false")
        .rollout_percentage(12.5)
        .build();
    let changed = || FeatureFlagChanged::builder().success(true).build();
    samples.check(
        ListFeatureFlags::builder()
            .continuation_token("a+b/c==")
            .build(),
        FeatureFlagList::builder()
            .items(vec![FeatureFlag::of(&state).unwrap()])
            .build(),
    );
    samples.check(
        GetFeatureFlag::builder().flag_key("beta").build(),
        FeatureFlagReply::builder().item(state).build(),
    );
    samples.check(
        UpdateFeatureFlag::builder()
            .flag_key("beta")
            .default_value("true")
            .rollout_percentage(50.0)
            .build(),
        changed(),
    );
    samples.check(
        EnableFeatureFlag::builder().flag_key("beta").build(),
        changed(),
    );
    samples.check(
        DisableFeatureFlag::builder().flag_key("beta").build(),
        changed(),
    );
    samples.check(
        GetFeatureFlagHistory::builder()
            .flag_key("beta")
            .days(7)
            .limit(20)
            .build(),
        FeatureFlagHistory::builder()
            .items(vec![AdminAuditEvent::of(json!({ "id": "e1" })).unwrap()])
            .summary(HistorySummary::builder().returned_count(1).build())
            .filters(HistoryFilters::builder().target_id("beta").build())
            .build(),
    );
}

pub(super) fn capabilities(samples: &mut Samples) {
    let payload = CapabilityPayload::builder()
        .kind(PayloadKind::Route)
        .target("/chat")
        .schema_version(1)
        .build();
    let window = RuleWindow::builder().starts_at(noon().as_str()).build();
    let assign = AssignCapability::builder()
        .service("site")
        .capability("chat")
        .scope(RuleScope::Role)
        .subject("staff")
        .enabled(true)
        .payload(payload)
        .window(window)
        .build();
    let key = assign.rule_key().unwrap();
    let stored = StoredRule::new("r1", key.clone());
    let effective = EffectiveCapability::builder()
        .capability_key(key.capability_key().clone())
        .service("site")
        .capability("chat")
        .enabled(true)
        .source(DecidingRule::builder().scope(RuleScope::Role).build())
        .build();
    samples.check(
        ListCapabilities::builder().service("site").build(),
        CapabilityRuleList::builder()
            .items(vec![CapabilityRule::default()])
            .build(),
    );
    samples.check(
        GetCapability::builder()
            .service("site")
            .capability("chat")
            .build(),
        EffectiveCapabilityReply::builder().item(effective).build(),
    );
    let assigned = AssignedRule::builder()
        .rule(stored.clone())
        .enabled(true)
        .build();
    samples.check(assign, AssignedRuleReply::builder().item(assigned).build());
    samples.check(
        UnassignCapability::builder()
            .service("site")
            .capability("chat")
            .scope(RuleScope::Global)
            .rule_id("r1")
            .destructive_confirmation_token("t")
            .build(),
        RuleRemoved::builder().success(true).rule_key(key).build(),
    );
    samples.check(
        UpdateCapability::builder()
            .service("site")
            .capability("chat")
            .scope(RuleScope::Global)
            .enabled(false)
            .build(),
        UpdatedRuleReply::builder().item(stored).build(),
    );
}

pub(super) fn analytics(samples: &mut Samples) {
    let totals = EventTotals::builder()
        .generated_at(noon())
        .total_events(9)
        .build();
    let breakdowns = ReportBreakdowns::builder()
        .timeline(vec![AnalyticsTimelinePoint::default()])
        .build();
    samples.check(
        ListAnalyticsMetrics::builder().build(),
        AnalyticsMetricList::builder()
            .items(AnalyticsMetric::ALL.into())
            .build(),
    );
    samples.check(
        ListAnalyticsDimensions::builder().build(),
        AnalyticsDimensionList::builder()
            .items(AnalyticsDimension::ALL.into())
            .build(),
    );
    samples.check(
        RunAnalyticsQuery::builder()
            .metric(AnalyticsMetric::ErrorEvents)
            .dimension(AnalyticsDimension::ErrorFingerprint)
            .top_n(5)
            .build(),
        AnalyticsReport::builder()
            .summary(ReportSummary::builder().totals(totals.clone()).build())
            .breakdowns(breakdowns.clone())
            .build(),
    );
    samples.check(
        RunAnalyticsPreset::builder()
            .preset(AnalyticsPreset::AdminOverview)
            .lookback_hours(24)
            .build(),
        AnalyticsPresetReport::builder()
            .summary(totals)
            .breakdowns(breakdowns)
            .build(),
    );
}

pub(super) fn users(samples: &mut Samples) {
    let (metric, dimension) = (
        AggregationMetric::UserCount,
        AggregationDimension::AccountState,
    );
    let preset = AggregationPreset::UsersByAccountState;
    let summary = AggregationSummary::builder()
        .generated_at(noon())
        .metric(metric)
        .dimension(dimension)
        .users_scanned(40)
        .returned_bucket_count(0)
        .suppressed_bucket_count(2)
        .omitted_bucket_count(0)
        .truncated(false)
        .build();
    samples.check(
        ListAggregationMetrics::builder().build(),
        AggregationMetricList::builder()
            .items(AggregationMetric::ALL.into())
            .build(),
    );
    samples.check(
        ListAggregationDimensions::builder().build(),
        AggregationDimensionList::builder()
            .items(AggregationDimension::ALL.into())
            .build(),
    );
    samples.check(
        AggregateUsers::builder()
            .metric(metric)
            .dimension(dimension)
            .build(),
        Aggregation::builder()
            .summary(summary.clone())
            .items(vec![])
            .build(),
    );
    let summary = PresetAggregationSummary::builder()
        .preset(preset)
        .counted(summary)
        .build();
    samples.check(
        AggregateUsersByPreset::builder()
            .preset(preset)
            .limit(3)
            .build(),
        PresetAggregation::builder()
            .summary(summary)
            .items(vec![])
            .build(),
    );
}
