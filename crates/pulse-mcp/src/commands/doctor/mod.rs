//! Walks the server step by step, reading only, and says how to mend what is wrong.

mod comparison;
mod report;

use std::{collections::BTreeSet, process::ExitCode, time::Duration};

use hyper_util::client::proxy::matcher::Matcher;
use mcp_admin_contracts::{
    registry::pulse,
    tool::{Dispatch, Tool},
};
use serde_json::{Map, Value};

use self::{comparison::compare, report::Report};
use crate::{
    call::{Limits, carry_out},
    cli::{Cli, Registry},
    events::frames,
    failure::{Code, Failure},
    fleet::{self, WHOLE_FLEET_BYTES},
    offer::{Offer, self_description},
    upstream::{Reply, Request, Upstream, missing_token, shown},
};

const PATIENCE: Duration = Duration::from_secs(10);
/// About the 25,000 tokens that some clients allow a result.
const READABLE_BYTES: usize = 80_000;

pub(crate) async fn doctor(cli: &Cli) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    match Upstream::new(&cli.connection) {
        Ok(upstream) => {
            _ = Doctor {
                cli,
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
        let offer = self.manifest().await?;
        self.token_is_set()?;
        self.scopes(&offer).await?;
        if is_pulse {
            self.fleet(&offer).await;
            self.events().await;
        }
        Some(())
    }

    fn proxy(&self) {
        let address = self.upstream.address();
        let uri = address.to_string().parse().ok();
        // The matcher's own `uri` has no credentials in it.
        match uri.and_then(|uri| Matcher::from_env().intercept(&uri)) {
            None => self.report.ok("proxy", "none"),
            Some(_) if address.is_loopback() => {
                self.report.ok("proxy", "none: loopback is never proxied")
            }
            Some(proxy) => self.report.ok(
                "proxy",
                format_args!(
                    "{}, from the environment; NO_PROXY can exempt this host",
                    proxy.uri()
                ),
            ),
        }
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

    async fn manifest(&mut self) -> Option<Offer> {
        let registry = self.cli.connection.registry;
        let reply = self.upstream.send(&self_description(registry)).await;
        let step = match reply.as_ref().map_err(|failure| failure.code) {
            Err(Code::TlsFailed) => "tls",
            Err(Code::Unreachable) => "connect",
            Err(Code::Unauthorized) if registry == Registry::Admin => "token",
            _ => "manifest",
        };
        let reply = self.report.unless_failed(step, reply)?;
        self.tls();
        let offer = Offer::of_reply(&reply, registry, &self.cli.selection);
        let offer = self.report.unless_failed(step, offer)?;
        let (tools, prompts) = (offer.tools.len(), offer.prompts.len());
        self.report
            .ok(step, format_args!("{tools} tools, {prompts} prompts"));
        offer
            .warnings
            .iter()
            .for_each(|it| self.report.warn(step, it));
        if registry == Registry::Pulse
            && let Err(error) = compare(self.report, reply.json())
        {
            self.report
                .warn("registry", format_args!("cannot be compared: {error}"));
        }
        Some(offer)
    }

    fn token_is_set(&mut self) -> Option<()> {
        let is_set = self.upstream.has_token().then_some(());
        self.report.unless_failed(
            "token",
            is_set.ok_or_else(|| missing_token(&self.cli.connection)),
        )
    }

    /// Tries, for each scope, the first read that needs no argument.
    async fn scopes(&mut self, offer: &Offer) -> Option<()> {
        let mut tried = BTreeSet::new();
        let probes = offer.tools.iter().filter(|tool| is_probe(tool));
        for (index, tool) in probes.filter(|tool| tried.insert(&tool.scopes)).enumerate() {
            let outcome = self.read(tool, Map::new()).await;
            match &outcome {
                Err(failure) if failure.code == Code::Unauthorized => {
                    self.report.fail("token", failure);
                    return None;
                }
                Ok(_) if index == 0 => {
                    let variable = shown(self.cli.connection.token_variable());
                    self.report
                        .ok("token", format_args!("the one in {variable} is accepted"));
                }
                _ => {}
            }
            let scopes = tool.scopes.join(", ");
            match outcome {
                Ok(_) => self.report.ok("scope", scopes),
                Err(failure) if matches!(failure.code, Code::MissingScope | Code::Forbidden) => {
                    self.report
                        .warn("scope", format_args!("{scopes}: {failure}"));
                }
                Err(failure) => self
                    .report
                    .fail("scope", format_args!("{}: {failure}", tool.name)),
            }
        }
        let tried: BTreeSet<_> = tried.into_iter().flatten().collect();
        let all: BTreeSet<_> = offer.tools.iter().flat_map(|tool| &tool.scopes).collect();
        let untried: Vec<_> = all.difference(&tried).map(|it| it.as_str()).collect();
        if !untried.is_empty() {
            let untried = untried.join(", ");
            self.report.line(
                "",
                "scope",
                format_args!("not tried, as no plain read needs them: {untried}"),
            );
        }
        Some(())
    }

    async fn fleet(&mut self, offer: &Offer) -> Option<()> {
        let (fleet, context) = (
            offer.resources.fleet.as_ref()?,
            offer.resources.context.as_ref()?,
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

    async fn read(&self, tool: &Tool, arguments: Map<String, Value>) -> Result<Reply, Failure> {
        let limits = Limits {
            time: self.cli.serving.timeout,
            bytes: WHOLE_FLEET_BYTES,
        };
        carry_out(&self.upstream, tool, arguments, limits).await
    }
}

fn is_probe(tool: &Tool) -> bool {
    let required = tool.input_schema["required"].as_array();
    tool.annotations.read_only_hint
        && required.is_none_or(Vec::is_empty)
        && matches!(&tool.dispatch, Dispatch::Request(it) if it.method().as_str() == "GET")
}
