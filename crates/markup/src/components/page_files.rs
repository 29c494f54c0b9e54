//! Docsy's components that look for a file beside the page.

use std::path::{Path, PathBuf};

use super::{Argument, Body, Call, Component, Host, Output, figure};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::{normalize, relative_path};
use bindery_base::source::{Expanded, Includer, Selection};
use bindery_base::url;
use bindery_model::front_matter;

/// Shows a file as part of the page, or with `code="true"` as a listing. A `/` in front starts from the top.
pub const FILE: Component = Component {
    names: &["readfile"],
    body: Body::Blocks,
    argument: Argument::Text,
    options: "*",
    write: write_file,
};

/// A figure of the first picture whose name holds its argument. The picture is shown as it is, and is not resized.
pub const PICTURE: Component = Component {
    names: &["imgproc"],
    body: Body::Blocks,
    argument: Argument::Text,
    options: "*",
    write: write_picture,
};

fn write_file(mut call: Call, out: &mut Output, host: &mut dyn Host) {
    out.append(std::mem::take(&mut call.body));
    let mut target =
        call.option("file").or(call.arguments.first().map(|name| &**name)).unwrap_or("").to_owned();
    if let Some((rest, folder)) = target.strip_prefix('/').zip(call.span.file.path.parent()) {
        let config = host.config();
        let in_mounts = config.site.mount.iter().filter_map(|mount| {
            let at = mount.at.as_ref().map_or("", |at| at.get_ref());
            Some(normalize(&config.path(mount.path.get_ref()).join(Path::new(rest).strip_prefix(at).ok()?)))
        });
        let mut paths =
            [&config.root, &config.content].map(|top| top.join(rest)).into_iter().chain(in_mounts);
        let found = paths.find(|path| host.reader().stat(path).is_ok());
        target = relative_path(folder, &found.unwrap_or_else(|| config.root.join(rest)));
    }
    if call.option("code") == Some("true") {
        call.options = call
            .option("lang")
            .map(|language| ("language".to_owned(), language.to_owned()))
            .into_iter()
            .collect();
        return Call { name: "literalinclude".into(), arguments: vec![target], ..call }.write(out, host);
    }
    let mut includer = Includer::new(host.reader());
    let runs = includer.include(&target, &Selection::Whole, &call.span);
    out.includes.extend(includer.included_files());
    match runs {
        Ok(runs) => {
            runs.iter().for_each(|whole| host.blocks(&Expanded::of(&front_matter::split(whole).rest), out))
        }
        Err(diagnostic) => out.report(diagnostic),
    }
}

fn write_picture(mut call: Call, out: &mut Output, host: &mut dyn Host) {
    let name = call.option("image").or(call.arguments.first().map(|name| &**name)).unwrap_or("");
    let folder = call.span.file.path.parent().unwrap_or(&call.span.file.path);
    // A translation shares the files of the page in the content folder.
    let config = host.config();
    let mounts = config.site.mount.iter().map(|mount| config.path(mount.path.get_ref()));
    let shared = mounts.filter_map(|mount| Some(config.content.join(folder.strip_prefix(mount).ok()?)));
    let files: Vec<PathBuf> = [folder.to_owned()]
        .into_iter()
        .chain(shared)
        .flat_map(|folder| host.reader().files_under(&folder))
        .collect();
    let is_picture =
        |path: &&PathBuf| mime_guess::from_path(path).first().is_some_and(|kind| kind.type_() == "image");
    let mut pictures = files.iter().filter(is_picture).map(|path| relative_path(folder, path));
    let Some(picture) = pictures.find(|picture| picture.to_lowercase().contains(&name.to_lowercase())) else {
        let message = format!("no picture beside this page has `{name}` in its name");
        out.report(Diagnostic::new(Code::UndefinedLink, call.span.clone(), message).about(name));
        return out.append(call.body);
    };
    if let Some(byline) = byline(&call.span, &picture) {
        let mut caption = figure::take_first_paragraph(&mut call.body).unwrap_or_default();
        caption.append(format!("{}{byline}", if caption.is_empty() { "" } else { " · " }).as_str().into());
        call.title = Some(caption);
    }
    Call { name: "figure".into(), arguments: vec![url::encode_path(&picture).into_owned()], ..call }
        .with_option("number", "")
        .write(out, host);
}

/// The credit that `resources`, in the page's front matter, gives a picture.
fn byline(call: &Span, picture: &str) -> Option<String> {
    let meta = front_matter::split(&Span::whole(&call.file)).meta;
    meta.values.get("resources")?.as_array()?.iter().find_map(|resource| {
        // The `**` of `**.jpg` spans folders for Hugo, as one `*` does here.
        let pattern = resource["src"].as_str()?.replace("**", "*");
        let glob = globset::GlobBuilder::new(&pattern).case_insensitive(true).build().ok()?;
        let byline = resource["params"]["byline"].as_str()?;
        glob.compile_matcher().is_match(picture).then(|| byline.to_owned())
    })
}
