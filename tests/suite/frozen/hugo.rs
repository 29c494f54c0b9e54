//! A Hugo site's own shortcodes, as the real Hugo answers them.

use super::{is_fresh, is_stale};
use crate::support::{Run, Site, files_under, tool};

const SITE: &str = r#"-- hugo.toml --
baseURL = "https://example.org/"
theme = ["plain", "bare"]
params.audience = "public"
markup.highlight.lineNos = true
-- themes/bare/README.md --
-- data/chips.yaml --
[spindle, bobbin]
-- assets/mark.svg --
<svg/>
-- themes/plain/layouts/_shortcodes/chips.html --
{{- partial "joined" site.Data.chips -}}
-- themes/plain/layouts/_partials/joined.html --
{{- delimit . " and " -}}
-- layouts/all.html --
<main><h1>{{ .Title }}</h1>{{ .Content }}</main>
-- layouts/_shortcodes/box.html --
<div class="box" id="box-{{ .Ordinal }}">{{ .Inner | .Page.RenderString (dict "display" "block") }}</div>
-- layouts/_shortcodes/owner.html --
{{- .Page.Params.owner }}{{ with .Parent }} in a {{ .Name }}{{ end -}}
-- layouts/_shortcodes/step.md --
## Step {{ .Get 0 }}
{{ .Inner }}
-- layouts/_shortcodes/source.html --
{{ (.Page.Resources.Get (.Get 0)).Content }}
-- layouts/_shortcodes/mark.html --
<img alt="" src="{{ (resources.Get "mark.svg").RelPermalink }}">
-- layouts/_shortcodes/staff.html --
{{ if eq site.Params.audience "staff" }}{{ .Inner }}{{ end }}
-- layouts/_shortcodes/children.html --
<ul>{{ range .Page.Pages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a></li>{{ end }}</ul>
-- layouts/_shortcodes/figure.html --
<p>Plate {{ .Get "n" }}</p>
-- content/_index.md --
---
title: Home
---
{{< children >}}
-- content/guide/a.c --
int a = 1 < 2;
-- content/guide/index.md --
---
title: Guide
owner: Ada
---
It runs on {{< chips >}}, says {{< owner >}}. {{< mark >}}

{{< box >}}
Ask *{{< owner >}}* or go [home]({{< relref "/" >}}).

```c
return 0;
```
{{< /box >}}

{{% step one %}}
Wind it **up**.
{{% /step %}}

```c
{{< source a.c >}}
```

{{< staff >}}The code is 1234.{{< /staff >}}

{{< figure n="4" >}}

The end.
"#;

fn frozen() -> Site {
    tool("hugo", "0.141");
    let site = Site::new(SITE);
    site.run(&["freeze"]).expect_status(0);
    site
}

#[test]
#[ignore = "needs hugo"]
fn frozen_shortcodes_give_what_hugo_gives() {
    let site = frozen();
    is_fresh(&site);
    let page = site.build().page("guide/index.html");
    page.shows("It runs on spindle and bobbin, says Ada.")
        .shows("Ask Ada in a box or go home.")
        .shows("Plate 4");
    page.has_id("box-3").has_id("step-one").lacks("1234");
    assert_eq!(Vec::from_iter(page.listings.iter().map(|code| code.trim())), ["return 0;", "int a = 1 < 2;"]);
    assert!(
        page.html.contains("<span class=\"k\">return</span>") && site.has("public/mark.svg"),
        "{}",
        page.html
    );
    assert!(!site.has("resources") && !site.has(".hugo_build.lock"));
    let stored =
        String::from_utf8(files_under(&site.path("_freeze")).into_values().flatten().collect()).unwrap();
    assert!(!stored.contains(site.root().to_str().unwrap()), "{stored}");

    let mut hugo = std::process::Command::new(tool("hugo", "0.141"));
    Run::of(hugo.args(["--destination", "../old"]).current_dir(site.root())).expect_status(0);
    site.run(&["compare", "../old"]).expect_status(0);
}

#[test]
#[ignore = "needs hugo"]
fn only_what_a_shortcode_may_read_outdates_it() {
    let site = frozen();
    for (file, old, new) in [
        ("data/chips.yaml", "bobbin", "shuttle"),
        ("themes/plain/layouts/_partials/joined.html", "and", "or"),
        ("hugo.toml", "public", "staff"),
        ("content/guide/a.c", "1", "3"),
        ("content/guide/index.md", "Ada", "Bo"),
        ("content/guide/index.md", "step one", "step two"),
    ] {
        let text = site.read(file);
        site.write(file, text.replace(old, new));
        is_stale(&site);
        site.write(file, text);
    }
    site.write(
        "content/guide/index.md",
        site.read("content/guide/index.md").replace("The end", "That is all"),
    );
    is_fresh(&site);
    site.write("content/new.md", "---\ntitle: New\n---\n");
    is_stale(&site);
}

#[test]
#[ignore = "needs hugo"]
fn a_failure_is_reported_at_its_call_in_hugos_words() {
    tool("hugo", "0.141");
    let site = Site::new(
        "-- hugo.toml --\n-- layouts/shortcodes/wrong.html --\n{{ .Nothing }}\n-- layouts/shortcodes/strict.html --\n\
         {{ errorf \"no chip %q\" (.Get 0) }}\n-- content/a.md --\nA\n\n{{< wrong >}}\n\n{{< strict x >}}\n\n{{< gone >}}\n",
    );
    site.run(&["freeze"]).expect_status(1).says("\"gone\" not found").says("--> content/a.md:7");
    site.write("layouts/shortcodes/gone.html", "");
    site.run(&["freeze"]).expect_status(1).says("field Nothing").says("no chip \"x\"");
    assert_eq!(site.diagnostic_places(), [3, 5].map(|line| format!("content/a.md:{line} bad-extension")));
}

#[test]
#[ignore = "needs hugo"]
fn what_a_call_reads_by_way_of_other_pages_outdates_it() {
    tool("hugo", "0.141");
    let site = Site::new(
        "-- hugo.toml --\n-- data/chip.yaml --\nname: spindle\n-- layouts/shortcodes/chip.html --\n{{- site.Data.chip.name -}}\n\
         -- layouts/shortcodes/owner.html --\n{{- .Page.Params.owner -}}\n\
         -- layouts/shortcodes/insert.html --\n{{ (site.GetPage (.Get 0)).RenderShortcodes }}\n\
         -- content/_index.md --\n---\ncascade: {params: {owner: Ada}}\n---\n\
         -- content/part.md --\n---\nbuild: {render: never}\n---\nIt is *the* {{< chip >}}.\n\
         -- content/a.md --\n---\n---\n{{% insert \"/part\" %}}\n\nAsk {{< owner >}}.\n",
    );
    for (file, old, new) in [
        ("data/chip.yaml", "spindle", "bobbin"),
        ("content/_index.md", "Ada", "Bo"),
        ("content/part.md", "is", "was"),
    ] {
        site.run(&["freeze"]).expect_status(0);
        site.write(file, site.read(file).replace(old, new));
        is_stale(&site);
    }
    site.run(&["build", "--run-extensions"]).expect_status(0);
    site.page("a/index.html").shows("It was the bobbin. Ask Bo.");
}

#[test]
#[ignore = "needs hugo"]
fn shortcodes_in_other_markups_are_frozen_too() {
    tool("hugo", "0.141");
    let site = Site::new(
        "-- hugo.toml --\n-- layouts/_shortcodes/term.html --\n_{{ .Get 0 }}_{{ \"\" -}}\n\
         -- layouts/_shortcodes/pin.html --\n<kbd>*{{ .Get 0 }}*</kbd>\n\
         -- layouts/_shortcodes/box.html --\n<div id=box>\n{{ .Inner }}\n</div>\n\
         -- content/a.adoc --\nA {{% term stub %}} on {{< pin A0 >}}\n\n{{< box >}}Boxed{{< /box >}}\n\
         -- content/b.rst --\nAbove\n\n{{< box >}}Boxed{{< /box >}}\n\nBelow\n",
    );
    site.run(&["freeze"]).expect_status(0);
    is_fresh(&site);
    let page = site.build().page("a/index.html");
    page.shows("A stub on *A0*").shows("Boxed").has_id("box");
    assert_eq!(["em", "kbd"].map(|tag| page.count(tag)), [1, 1]);
    site.page("b/index.html").shows("Above Boxed Below").has_id("box");
}
