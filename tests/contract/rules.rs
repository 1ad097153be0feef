//! Rules that the published contract states in prose, and we hold in types and schemas.

use mcp_admin_contracts::{
    descriptor::Timestamp,
    registry::{
        self, PositiveSubunits, Sequence, Subunits,
        analytics::{AnalyticsDimension, AnalyticsMetric, AnalyticsPreset},
        capabilities::{CapabilityKey, RuleKey, RuleScope},
        feedback::{Label, RecordId},
        token_reporting::{GetAdminTokenTrends, Window},
    },
};
use proptest::prelude::*;
use serde_json::{Value, from_value, json};

use crate::{
    samples::Samples,
    support::{faults, seeded},
};

fn accepts(action: &str, input: &Value) -> bool {
    faults(registry::action(action).unwrap().input_schema(), input).is_empty()
}

#[test]
fn an_amount_has_one_spelling() {
    for bad in [
        "",
        "+1",
        "01",
        "-0",
        "1.0",
        "1e3",
        " 1",
        "9223372036854775808",
    ] {
        assert!(bad.parse::<Subunits>().is_err(), "{bad}");
    }
    assert_eq!("-9223372036854775808".parse(), Ok(Subunits(i64::MIN)));
    assert!("0".parse::<PositiveSubunits>().is_err());
    assert!("-5".parse::<PositiveSubunits>().is_err());
    assert!("-1".parse::<Sequence>().is_err());
    assert!(from_value::<Subunits>(json!(5)).is_err());
}

#[test]
fn timestamps_and_record_ids_are_strict() {
    for bad in [
        "2026-02-30T00:00:00Z",
        "2026-08-31 12:00:00Z",
        "2026-08-31T12:00:00",
    ] {
        assert!(bad.parse::<Timestamp>().is_err(), "{bad}");
    }
    for bad in [
        "3F2B8C1E-5D4A-4B6C-9E7F-0A1B2C3D4E5F",
        "3f2b8c1e-5d4a-1b6c-9e7f-0a1b2c3d4e5f",
        "3f2b8c1e",
    ] {
        assert!(bad.parse::<RecordId>().is_err(), "{bad}");
    }
}

#[test]
fn a_label_has_no_room_for_a_sentence() {
    for bad in ["", "-1", "I am Bob", "bob@example.com", &"a".repeat(129)] {
        assert!(from_value::<Label>(json!(bad)).is_err(), "{bad}");
    }
}

#[test]
fn a_timestamp_is_made_from_milliseconds() {
    let made = Timestamp::from_unix_millis(86_400_005).unwrap();
    assert_eq!(
        (made.as_str(), made.unix_millis()),
        ("1970-01-02T00:00:00.005Z", 86_400_005)
    );
    assert_eq!(Timestamp::from_unix_millis(300_000_000_000_000), None);
}

#[test]
fn a_key_part_cannot_pose_as_further_parts() {
    let chat = || CapabilityKey::new("site", "chat").unwrap();
    assert!(CapabilityKey::new("site;capability=admin", "chat").is_err());
    assert!(RuleKey::new(chat(), RuleScope::User, None).is_err());
    assert!(RuleKey::new(chat(), RuleScope::User, Some("a;b")).is_err());
    for bad in [
        "service=site;capability=chat",
        "service=site;capability=chat;scope=global;subject=u1",
        "service=site;capability=chat;scope=team;subject=u1",
        "service=site;capability=chat;scope=user;subject=u1;more=1",
    ] {
        assert!(bad.parse::<RuleKey>().is_err(), "{bad}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_rule_key_parses_to_itself(
        [service, capability, subject] in ["[^;]{1,6}", "[=*a ]{1,3}", "[^;]{1,6}"],
        scope in prop::sample::select(RuleScope::ALL),
    ) {
        let key = RuleKey::new(CapabilityKey::new(&service, &capability)?, scope, Some(&subject))?;
        prop_assert_eq!(key.to_string().parse(), Ok(key));
    }
}

#[test]
fn a_rule_needs_a_subject_unless_it_is_global() {
    let rule =
        |scope| json!({ "service": "s", "capability": "c", "enabled": true, "scope": scope });
    assert!(accepts("assignCapability", &rule("global")));
    assert!(!accepts("assignCapability", &rule("user")));
}

#[test]
fn a_dimension_must_fit_its_metric() {
    let mut fitting = 0;
    for metric in AnalyticsMetric::ALL {
        for dimension in AnalyticsDimension::ALL {
            let query = json!({ "metric": metric, "dimension": dimension });
            let fits = metric.dimensions().contains(dimension);
            assert_eq!(accepts("runAnalyticsQuery", &query), fits, "{query}");
            fitting += usize::from(fits);
        }
    }
    assert_eq!(fitting, 11);
}

#[test]
fn every_section_is_a_field_of_its_report() {
    let metrics = AnalyticsMetric::ALL
        .iter()
        .map(|one| ("runAnalyticsQuery", one.sections()));
    let presets = AnalyticsPreset::ALL
        .iter()
        .map(|one| ("runAnalyticsPreset", one.sections()));
    for (action, sections) in metrics.chain(presets) {
        let fields = &registry::action(action).unwrap().output_schema()["properties"];
        assert!(
            sections
                .iter()
                .all(|one| fields.get(one.as_str()).is_some())
        );
    }
}

#[test]
fn a_window_is_of_one_kind_and_bounded() {
    let (new_year, march) = ("2026-01-01T00:00:00Z", "2026-03-01T00:00:00Z");
    // The schema cannot compare two timestamps; the type's method can.
    for (input, by_schema, by_type) in [
        (json!({ "lookbackDays": 365 }), true, true),
        (json!({ "lookbackDays": 366 }), false, false),
        (json!({ "lookbackDays": 0 }), false, false),
        (
            json!({ "lookbackDays": 32, "granularity": "hour" }),
            false,
            false,
        ),
        (
            json!({ "fromInclusive": new_year, "toExclusive": march }),
            true,
            true,
        ),
        (json!({ "fromInclusive": new_year }), false, false),
        (
            json!({ "fromInclusive": new_year, "toExclusive": march, "lookbackDays": 3 }),
            false,
            false,
        ),
        (
            json!({ "fromInclusive": march, "toExclusive": new_year }),
            true,
            false,
        ),
        (
            json!({ "fromInclusive": new_year, "toExclusive": march, "granularity": "hour" }),
            true,
            false,
        ),
    ] {
        assert_eq!(
            accepts("get_admin_token_trends", &input),
            by_schema,
            "{input}"
        );
        let typed: GetAdminTokenTrends = from_value(input.clone()).unwrap();
        assert_eq!(typed.window().is_ok(), by_type, "{input}");
    }
    let unstated = GetAdminTokenTrends::builder().build();
    assert_eq!(unstated.window(), Ok(Window::LookbackDays(30)));
}

#[test]
fn a_reply_that_breaks_a_rule_fails_its_schema() {
    let samples = Samples::all().0;
    let anomaly = samples["get_admin_token_trends"]["series"][0]["anomaly"].clone();
    for (action, place, field, value) in [
        (
            "get_admin_token_trends",
            "/series/1/aggregate",
            "signedAmount",
            json!("5"),
        ),
        ("get_admin_token_trends", "/series/1", "anomaly", anomaly),
        (
            "get_admin_token_trends",
            "/series/0/aggregate",
            "distinctSubjects",
            json!(4),
        ),
        (
            "get_admin_token_trends",
            "/metadata",
            "rawIdentifiersIncluded",
            json!(true),
        ),
        (
            "getFeedbackBugHealth",
            "/reports/0/traffic",
            "acceptedPerTenThousand",
            json!(0),
        ),
        (
            "getFeedbackBugHealth",
            "/reports/0/traffic",
            "denominator",
            json!(9),
        ),
        (
            "getFeedbackSatisfaction",
            "/reports/0",
            "acceptedReviewCount",
            json!(0),
        ),
        (
            "getFeedbackSatisfaction",
            "/reports/0/rollingWindows/1",
            "period",
            json!("7-days"),
        ),
        (
            "listFeedbackStructuredEntries",
            "/items/0",
            "surfaceId",
            json!("site.home"),
        ),
        (
            "listFeedbackStructuredEntries",
            "/items/0",
            "narrative",
            json!("It broke."),
        ),
        (
            "listFeedbackStructuredEntries",
            "/items/0/analysis",
            "themeIds",
            json!(["other", "other"]),
        ),
        (
            "listFeedbackStructuredEntries",
            "/items/1/analysis",
            "intentIds",
            json!(["praise"]),
        ),
        (
            "getFeedbackGameReconstruction",
            "/item/diagnostics",
            "consentConfirmed",
            json!(false),
        ),
    ] {
        let mut reply = samples[action].clone();
        reply.pointer_mut(place).unwrap()[field] = value;
        let schema = registry::action(action).unwrap().output_schema();
        assert!(
            !faults(schema, &reply).is_empty(),
            "{action} {place}/{field}"
        );
    }
}
