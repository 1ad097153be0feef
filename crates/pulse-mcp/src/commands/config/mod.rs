//! A client's configuration, with the flags that the command was given and no secret.

use std::{
    io::{self, Write},
    path,
};

use anyhow::{Context, ensure};
use serde_json::{Map, Value, json};

use crate::{
    cli::{Cli, Client, DEFAULT_RESULT_BYTES, Registry},
    log::log,
    upstream::shown,
};

const PROGRAM: &str = "pulse-mcp";

pub(crate) fn config(cli: &Cli, client: Client) -> anyhow::Result<()> {
    if cli.connection.address()?.login().is_some() {
        log("the login in --base-url is left out; pass it with --header-env Authorization=VAR");
    }
    Ok(writeln!(io::stdout(), "{}", configuration(cli, client)?)?)
}

pub(crate) fn configuration(cli: &Cli, client: Client) -> anyhow::Result<String> {
    let (arguments, variables) = (arguments(cli)?, variables(cli)?);
    let name = match cli.connection.registry {
        Registry::Pulse => "pulse",
        Registry::Admin => "admin",
    };
    let command: Vec<_> = [PROGRAM]
        .into_iter()
        .chain(arguments.iter().map(String::as_str))
        .collect();
    Ok(match client {
        Client::Opencode => format!(
            "{:#}",
            json!({
                "$schema": "https://opencode.ai/config.json",
                "mcp": { name: {
                    "type": "local",
                    "command": command,
                    "enabled": true,
                    "environment": variables,
                }},
            })
        ),
        Client::Claude => format!(
            "{:#}",
            json!({ "mcpServers": { name: { "command": PROGRAM, "args": arguments, "env": variables }}})
        ),
        Client::Custom => {
            let names: Vec<_> = variables.keys().map(String::as_str).collect();
            format!(
                "transport:   stdio\ncommand:     {}\nenvironment: {}",
                shell_words::join(command),
                names.join(", ")
            )
        }
    })
}

fn arguments(cli: &Cli) -> anyhow::Result<Vec<String>> {
    let Cli {
        connection,
        selection,
        serving,
        ..
    } = cli;
    let list = |names: &[String]| Some(names.join(",")).filter(|it| !it.is_empty());
    // The client starts the program from some other folder.
    let ca_file = connection
        .ca_file
        .as_ref()
        .map(path::absolute)
        .transpose()?;
    let bytes = Some(serving.max_result_bytes).filter(|it| *it != DEFAULT_RESULT_BYTES);
    let valued = [
        ("--base-url", Some(connection.address()?.to_string())),
        (
            "--registry",
            (connection.registry == Registry::Admin).then(|| "admin".to_owned()),
        ),
        ("--token-env", connection.token_env.clone()),
        ("--org", connection.org.clone()),
        ("--ca-file", ca_file.map(|it| it.display().to_string())),
        ("--toolsets", list(&selection.toolsets)),
        ("--exclude-tools", list(&selection.exclude_tools)),
        (
            "--timeout",
            serving.timeout.map(|it| it.as_secs_f64().to_string()),
        ),
        ("--max-result-bytes", bytes.map(|it| it.to_string())),
    ];
    let headers = connection
        .header_env
        .iter()
        .map(|pair| ("--header-env", Some(pair.clone())));
    let switches = [
        ("--insecure", connection.insecure),
        ("--read-only", selection.read_only),
        ("--emit-notifications", serving.emit_notifications),
        ("--verbose", serving.verbose),
    ];
    let valued = valued.into_iter().chain(headers);
    let valued = valued.filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    let switches = switches.into_iter().filter(|(_, is_on)| *is_on);
    Ok(valued
        .flatten()
        .chain(switches.map(|(flag, _)| flag.to_owned()))
        .collect())
}

/// Each variable that the program will read, with a placeholder for its secret.
fn variables(cli: &Cli) -> anyhow::Result<Map<String, Value>> {
    let mut variables = Map::new();
    for pair in &cli.connection.header_env {
        let (header, variable) = pair
            .split_once('=')
            .context("--header-env takes HEADER=VAR")?;
        variables.insert(variable.to_owned(), format!("<value of {header}>").into());
    }
    variables.insert(cli.connection.token_variable().to_owned(), "<token>".into());
    ensure!(
        variables.keys().all(|name| shown(name) == *name),
        "--token-env and --header-env take the name of a variable, not its value"
    );
    Ok(variables)
}
