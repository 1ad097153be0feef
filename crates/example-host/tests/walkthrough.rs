//! `docs/hosts.md` quotes this crate.

/// The function of that name, without its indentation.
fn quote(source: &str, name: &str) -> String {
    let opens = |line: &&str| {
        line.contains(&format!("fn {name}(")) || line.contains(&format!("fn {name}<"))
    };
    let lines: Vec<_> = source.lines().skip_while(|line| !opens(line)).collect();
    let indent = &lines[0][..lines[0].len() - lines[0].trim_start().len()];
    let lines: Vec<_> = lines
        .iter()
        .map(|line| line.strip_prefix(indent).unwrap_or(line))
        .collect();
    let end = lines.iter().position(|line| *line == "}").unwrap();
    lines[..=end].join("\n").replacen("pub(crate) ", "", 1)
}

#[test]
fn the_quotations_are_current() {
    for (source, name) in [
        (include_str!("../src/host.rs"), "permit"),
        (include_str!("../src/discovery.rs"), "for_caller"),
        (include_str!("../src/routes.rs"), "serve"),
        (include_str!("../src/flags.rs"), "get"),
    ] {
        let block = format!("```rs\n{}\n```", quote(source, name));
        doc_blocks::check("docs/hosts.md", name, &block);
    }
}
