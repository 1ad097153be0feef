use mcp_admin_contracts::registry::{
    PositiveSubunits, Sequence, Subunits, token_finance::*, token_reporting::*,
};

use super::{Samples, later, noon};

const SOME: Subunits = Subunits(9_007_199_254_740_993);

pub(super) fn reporting(samples: &mut Samples) {
    let report = || ReportStamp::builder().generated_at(noon()).build();
    let page = || {
        PageStamp::builder()
            .report(report())
            .page_limit(100)
            .pseudonym_version("v1")
            .build()
    };
    let balances = || {
        Balances::builder()
            .available(SOME)
            .reserved(SOME)
            .held(SOME)
            .reward_progress(SOME)
            .build()
    };

    let lifetime = LifetimeTotals::builder()
        .bought(SOME)
        .earned(SOME)
        .allocated(SOME)
        .reclaimed(SOME)
        .spent(SOME)
        .reversed(Subunits(i64::MIN))
        .build();
    samples.check(
        GetAdminTokenEconomyOverview::builder().build(),
        EconomyOverview::builder()
            .report(report())
            .projection_as_of(noon())
            .authority_sequence(Sequence(u64::MAX))
            .wallet_count(3)
            .active_wallet_count(2)
            .balances(balances())
            .lifetime(lifetime)
            .build(),
    );

    let wallet = AdminTokenWalletBalanceEntryV1::builder()
        .wallet_alias("w")
        .subject_alias("s")
        .component(WalletComponent::Personal)
        .status(WalletStatus::Active)
        .balances(balances())
        .updated_at(noon())
        .authority_sequence(Sequence(0))
        .build();
    let metadata = WalletPageMetadata::builder()
        .page(page())
        .sort(WalletSort::AvailableDesc)
        .build();
    samples.check(
        ListAdminTokenWalletBalances::builder()
            .limit(10)
            .components(WalletComponent::ALL.into())
            .statuses(vec![WalletStatus::Closed])
            .build(),
        ReportPage::builder()
            .items(vec![wallet])
            .has_more(true)
            .next_cursor("c")
            .metadata(metadata)
            .build(),
    );

    let movement = AdminTokenActivityEntryV1::builder()
        .occurred_at(noon())
        .activity_type(ActivityType::Spend)
        .status(ActivityStatus::Settled)
        .source(ActivitySource::Gameplay)
        .amount(Subunits(-1))
        .safe_label("Spend")
        .row_alias("r")
        .subject_alias("s")
        .build();
    let metadata = ActivityPageMetadata::builder()
        .page(page())
        .from_inclusive(noon())
        .to_exclusive(later())
        .sort(ActivitySort::OccurredAtDesc)
        .build();
    samples.check(
        ListAdminTokenActivity::builder()
            .from_inclusive(noon())
            .to_exclusive(later())
            .cursor("123")
            .build(),
        ReportPage::builder()
            .items(vec![movement])
            .has_more(false)
            .metadata(metadata)
            .build(),
    );

    let metadata = TrendMetadata::builder()
        .report(report())
        .from_inclusive(noon())
        .to_exclusive(later())
        .granularity(Granularity::Hour)
        .build();
    samples.check(
        GetAdminTokenTrends::builder()
            .lookback_days(31)
            .granularity(Granularity::Hour)
            .build(),
        TokenTrends::builder()
            .series(reported_and_suppressed())
            .metadata(metadata)
            .build(),
    );
}

fn reported_and_suppressed() -> Vec<AdminTokenTrendPointV1> {
    let point = || {
        AdminTokenTrendPointV1::builder()
            .bucket_start(noon())
            .bucket_end(later())
            .activity_type(ActivityType::Hold)
    };
    let cohort = ReportedCohort::builder()
        .distinct_subjects(5)
        .activity_count(8)
        .signed_amount(SOME)
        .build();
    let anomaly = Anomaly::builder()
        .status(AnomalyStatus::Normal)
        .median_amount(SOME)
        .median_absolute_deviation(SOME)
        .minimum_absolute_delta(SOME)
        .deviation_from_median(SOME)
        .mad_multiplier_milli(3000)
        .explanation_code("within")
        .build();
    vec![
        point()
            .aggregate(Cohort::Reported(cohort))
            .anomaly(anomaly)
            .build(),
        point()
            .aggregate(Cohort::Suppressed(SuppressedCohort::builder().build()))
            .build(),
    ]
}

pub(super) fn finance(samples: &mut Samples) {
    let wallet = Wallet::builder()
        .account_id("a1")
        .initialized(true)
        .wallet_kind(WalletKind::Personal)
        .available_token_subunits(SOME)
        .held_token_subunits(SOME)
        .lifetime_credited_token_subunits(SOME)
        .lifetime_reversed_token_subunits(SOME)
        .build();
    let adjustment = Adjustment::builder()
        .adjustment_id("j1")
        .target_account_id("a1")
        .target_wallet_id("w1")
        .target_wallet_kind(WalletKind::Personal)
        .amount_token_subunits(SOME)
        .status(AdjustmentStatus::Pending)
        .preview_hash("p")
        .proposal_hash("q")
        .proposer_account_id("o1")
        .created_at(noon())
        .expires_at(later())
        .build();
    let reply = || {
        AdjustmentReply::builder()
            .adjustment(adjustment.clone())
            .build()
    };
    samples.check(
        GetUserTokenWallet::builder().account_id("a1").build(),
        WalletReply::builder().wallet(wallet).build(),
    );
    samples.check(
        ListUserTokenActivity::builder()
            .account_id("a1")
            .limit(5)
            .build(),
        WalletActivityPage::builder().items(vec![]).build(),
    );
    samples.check(
        ListTokenAdjustments::builder()
            .status(AdjustmentStatus::Pending)
            .build(),
        AdjustmentPage::builder()
            .items(vec![OperatorAdjustmentProposalV1::of(&adjustment).unwrap()])
            .build(),
    );
    samples.check(
        ProposeTokenCredit::builder()
            .target_account_id("a1")
            .target_wallet_kind(WalletKind::Personal)
            .amount_token_subunits(PositiveSubunits::new(i64::MAX).unwrap())
            .reason_code("goodwill")
            .ticket_reference("T-1")
            .idempotency_key("k1")
            .build(),
        reply(),
    );
    samples.check(
        ApproveTokenCredit::builder()
            .adjustment_id("j1")
            .expected_preview_hash("p")
            .expected_proposal_hash("q")
            .idempotency_key("k2")
            .build(),
        reply(),
    );
    samples.check(
        RejectTokenCredit::builder()
            .adjustment_id("j1")
            .expected_preview_hash("p")
            .expected_proposal_hash("q")
            .reason_code("duplicate")
            .idempotency_key("k3")
            .build(),
        reply(),
    );
    samples.check(
        ReverseTokenCredit::builder()
            .original_adjustment_id("j1")
            .reason_code("mistake")
            .ticket_reference("T-2")
            .idempotency_key("k4")
            .build(),
        reply(),
    );
}
