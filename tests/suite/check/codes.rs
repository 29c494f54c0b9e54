use crate::support::Site;

#[test]
fn each_codes_level_is_set_in_site_toml() {
    let site = Site::new("-- a.md --\n[x](gone.md) [some text][label]\n");
    let levels = |settings: &str| {
        site.write("site.toml", format!("[check]\n{settings}"));
        Vec::from_iter(
            site.diagnostics()
                .into_iter()
                .map(|diagnostic| format!("{} {}", diagnostic.severity, diagnostic.code)),
        )
    };
    assert_eq!(levels(""), ["error undefined-link", "warning undefined-label"]);
    assert_eq!(levels("undefined-link = 'off'\nundefined-label = 'error'"), ["error undefined-label"]);
    assert_eq!(levels("undefined-link = 'warning'"), ["warning undefined-link", "warning undefined-label"]);
    site.run(&["build"]).expect_status(0);
    site.run(&["check"]).expect_status(0);
    site.run(&["check", "--deny-warnings"]).expect_status(1);
}

#[test]
fn explain_tells_of_one_code_or_lists_all() {
    let site = Site::new("");
    site.run(&["explain", "orphan-page"]).expect_status(0).says("off by default").says("`[check]`");
    assert!(!site.run(&["explain", "config"]).expect_status(0).stdout.contains("`[check]`"));
    site.run(&["explain", "orphan-pge"]).expect_status(2).says("did you mean `orphan-page`?");
    site.run(&["explain"]).expect_status(0).says("undefined-link").says("stale-baseline");
}
