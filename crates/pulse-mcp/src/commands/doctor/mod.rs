//! Walks the server step by step, reading only, and says how to mend what is wrong.

mod comparison;
mod monitoring;
mod report;
mod scopes;

use std::{process::ExitCode, time::Duration};

use mcp_admin_contracts::{registry::pulse, tool::Tool};
use serde_json::Map;

use self::{comparison::compare, report::Report};
use crate::{
    call::{Arguments, Limits, carry_out},
    cli::Cli,
    events::frames,
    failure::{Code, Failure},
    features::{Choices, Features, read_manifest},
    fleet::{self, WHOLE_FLEET_BYTES},
    registry::Registry,
    upstream::{Reply, Request, Upstream},
};

const PATIENCE: Duration = Duration::from_secs(10);
/// About the 25,000 tokens that some clients allow a result.
const READABLE_BYTES: usize = 80_000;

pub(crate) async fn doctor(cli: &Cli) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    let upstream = cli.upstream_settings().and_then(Upstream::new);
    match upstream.and_then(|it| Ok((it, Choices::of(cli)?))) {
        Ok((upstream, choices)) => {
            _ = Doctor {
                cli,
                choices,
                upstream,
                report: &mut report,
            }
            .examine()
            .await
        }
        Err(error) => report.fail("settings", format_args!("{error:#}")),
    }
    Ok(if report.has_failed {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

struct Doctor<'a> {
    cli: &'a Cli,
    choices: Choices,
    upstream: Upstream,
    report: &'a mut Report,
}

impl Doctor<'_> {
    /// Ends at a failure on which the later steps depend.
    async fn examine(&mut self) -> Option<()> {
        let is_pulse = self.cli.connection.registry == Registry::Pulse;
        self.report.ok("address", self.upstream.address());
        self.proxy();
        if !is_pulse {
            self.token_is_set()?;
        }
        let features = self.manifest().await?;
        self.token_is_set()?;
        self.scopes(&features).await?;
        if is_pulse {
            self.fleet(&features).await;
            self.monitoring(&features).await;
            self.events().await;
        }
        Some(())
    }

    fn proxy(&self) {
        let text = match self.upstream.proxy() {
            Some(proxy) => format!("{proxy}, from the environment; NO_PROXY can exempt this host"),
            None => "none".to_owned(),
        };
        self.report.ok("proxy", text);
    }

    fn tls(&self) {
        let address = self.upstream.address();
        match (address.is_https(), self.cli.connection.insecure) {
            (true, false) => self.report.ok("tls", "the certificate is trusted"),
            (true, true) => self.report.warn(
                "tls",
                "the certificate is not checked; prefer --ca-file to --insecure",
            ),
            (false, _) if address.is_loopback() => self.report.ok("tls", "none, on loopback"),
            (false, _) => self
                .report
                .warn("tls", "none: the token crosses the network in the clear"),
        }
    }

    async fn manifest(&mut self) -> Option<Features> {
        let registry = self.cli.connection.registry;
        let reply = read_manifest(&self.upstream, registry, self.cli.serving.timeout).await;
        let step = match reply.as_ref().map_err(|failure| failure.code) {
            Err(Code::TlsFailed) => "tls",
            Err(Code::Unreachable) => "connect",
            Err(Code::Unauthorized) if registry == Registry::Admin => "token",
            _ => "manifest",
        };
        let reply = self.report.unless_failed(step, reply)?;
        self.tls();
        let features = Features::of_reply(&reply, &self.choices);
        let features = self.report.unless_failed(step, features)?;
        let (tools, prompts) = (features.tools.len(), features.prompts.len());
        self.report
            .ok(step, format_args!("{tools} tools, {prompts} prompts"));
        features
            .warnings
            .iter()
            .for_each(|it| self.report.warn(step, it));
        if registry == Registry::Pulse
            && let Err(error) = compare(self.report, reply.json())
        {
            self.report
                .warn("registry", format_args!("cannot be compared: {error}"));
        }
        Some(features)
    }

    fn token_is_set(&mut self) -> Option<()> {
        self.report
            .unless_failed("token", self.upstream.check_token())
    }

    async fn fleet(&mut self, features: &Features) -> Option<()> {
        let (fleet, context) = (
            features.resources.fleet.as_ref()?,
            features.resources.context.as_ref()?,
        );
        let reply = self.read(fleet, Map::new()).await;
        let reply = self.report.unless_failed("fleet", reply)?;
        let rows: Vec<_> = self
            .report
            .unless_failed("fleet", fleet::rows(reply.json()))?
            .collect();
        let Some(first) = rows.first() else {
            self.report
                .warn("fleet", "empty: add a node to Pulse, or check --org");
            return None;
        };
        let advice = match reply.body.len() {
            0..READABLE_BYTES => "",
            _ => "; a model must search it or take it in pages",
        };
        let (count, bytes) = (rows.len(), reply.body.len());
        self.report.ok(
            "fleet",
            format_args!("{count} resources in {bytes} bytes{advice}"),
        );
        let arguments = Map::from_iter([("resourceId".to_owned(), first.id().into())]);
        let reply = self.read(context, arguments).await;
        self.report.unless_failed("resource", reply)?;
        self.report
            .ok("resource", format_args!("{} can be read", first.name()));
        Some(())
    }

    async fn events(&mut self) {
        let first_frame = async {
            let response = self
                .upstream
                .stream(&Request::get(pulse::EVENTS_PATH))
                .await;
            let mut frames = frames(response.map_err(|failure| failure.to_string())?);
            frames
                .next()
                .await
                .map_err(|reason| format!("No event came. {reason}"))
        };
        let silent = "No event came. A proxy that buffers responses must not buffer this route.";
        let patience = self.cli.serving.timeout.unwrap_or(PATIENCE);
        let outcome = tokio::time::timeout(patience, first_frame).await;
        match outcome.unwrap_or_else(|_| Err(silent.to_owned())) {
            Ok(_) => self.report.ok("events", "the stream is open"),
            Err(problem) if self.cli.serving.emit_notifications => {
                self.report.fail("events", problem)
            }
            Err(problem) => self.report.warn(
                "events",
                format_args!("{problem} Only --emit-notifications needs events."),
            ),
        }
    }

    async fn read(&self, tool: &Tool, arguments: Arguments) -> Result<Reply, Failure> {
        let limits = Limits {
            time: self.cli.serving.timeout,
            bytes: WHOLE_FLEET_BYTES,
        };
        carry_out(&self.upstream, tool, &arguments, limits).await
    }
}
