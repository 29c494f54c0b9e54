//! Pages whose layout only sends readers on to another URL.

use serde::Deserialize;

use super::{Kind, Page, span_of};
use crate::publishing::text;
use bindery_base::diagnostic::Span;
use bindery_model::{
    self as model, Builder, Content, Html, HtmlValue, LabelStyle, Link, Meta, Reference, Target,
};

/// The pages of this `type` and `layout` forward to the URL that their front matter has under `key`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forward {
    r#type: Option<String>,
    layout: Option<String>,
    key: String,
}

impl Page<'_> {
    /// What is published in place of the page's text, if the page forwards.
    pub(super) fn forwarding_body(&self, meta: &Meta, source: &Span) -> Option<Content> {
        let applies = |rule: &&Forward| {
            let own_type = || text(meta, "type").unwrap_or_else(|| self.section().to_owned());
            rule.r#type.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(&own_type()))
                && if rule.layout.is_some() {
                    rule.layout == text(meta, "layout")
                } else {
                    self.kind == Kind::Page
                }
        };
        let mut rules = self.rules.forwards.iter().filter(applies);
        let (url, span) =
            rules.find_map(|rule| Some((text(meta, &rule.key)?, span_of(&rule.key, source))))?;
        let attributes = [("http-equiv", "refresh".to_owned()), ("content", format!("0; url={url}"))];
        let attributes = attributes.map(|(name, value)| (name.to_owned(), HtmlValue::Text(value))).into();
        let reference = Reference { target: Target::DocumentUrl(url.clone()), span };
        let link = Link { reference, style: LabelStyle::Title };
        Some(Builder::build(|out| {
            let tag = Html::Start { name: "meta".into(), attributes, is_self_closing: true };
            out.leaf(model::Kind::Html(tag.into()));
            out.wrap(model::Kind::Paragraph, |out| out.text_in(model::Kind::Link(link.into()), &url));
        }))
    }
}
