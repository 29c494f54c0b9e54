//! The links and images that a page has lost, and the page that follows it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Comparer, Sites, quote};
use crate::compare::files::Pair;
use crate::compare::mended::has_misread_url;
use crate::compare::new::MISSING;
use crate::compare::passages::Fate;
use crate::compare::places::Place;
use crate::compare::reading::Link;
use bindery_base::diagnostic::Code;
use bindery_base::url;

impl Comparer<'_> {
    pub(super) fn links(&mut self) {
        let (Pair { name, old, new, base, matching, .. }, places) = (self.pair, &self.sites.places);
        let counterpart = |link: &Link| matching.fates.get(link.passage).and_then(|fate| fate.counterpart());
        let mut waiting: FxHashMap<(bool, Place), VecDeque<&Link>> = FxHashMap::default();
        for link in &new.links {
            let is_drawn = link.url.is_empty() && base.is_empty();
            let place = if is_drawn { Place::Url(String::new()) } else { places.of(base, &link.url) };
            waiting.entry((link.is_image, place)).or_default().push_back(link);
        }
        let is_supplied = |link: &Link| {
            !link.stands_alone && self.new.get(link.passage).is_some_and(|it| it.setting.is_supplied)
        };
        // A link is sought in its own passage first, so that the one that is lost is the one that is named.
        let mut missing = Vec::new();
        for link in old.reading.links.iter().filter(|link| link.is_image || !places.was_dead(name, &link.url))
        {
            let key = (link.is_image, places.of(name, &link.url));
            let take = |links: &mut VecDeque<&Link>| {
                let own =
                    counterpart(link).and_then(|is| links.binary_search_by_key(&is, |it| it.passage).ok());
                // One around whole blocks is a card, as in a theme's list of pages.
                let listed = || {
                    links
                        .iter()
                        .rposition(|it| is_supplied(it))
                        .filter(|_| link.stands_alone || self.is_entry(link.passage))
                };
                links.remove(own.or_else(listed)?).map(drop)
            };
            if waiting.get_mut(&key).and_then(take).is_none() {
                missing.push((link, key));
            }
        }
        waiting.values_mut().for_each(|links| links.retain(|link| link.is_image || !is_supplied(link)));
        let mut left: Vec<_> =
            waiting.values().flatten().copied().filter(|link| !link.url.is_empty()).collect();
        left.sort_by_key(|&link| std::ptr::from_ref(link));
        let mut others: FxHashMap<_, VecDeque<&Link>> = FxHashMap::default();
        left.into_iter()
            .for_each(|link| others.entry((link.passage, link.is_image)).or_default().push_back(link));
        for (link, key) in missing {
            let is_kept = matches!(matching.fates.get(link.passage), Some(Fate::Kept(_) | Fate::Edited(_)));
            let own = counterpart(link).filter(|_| is_kept);
            let own = own.and_then(|is| others.get_mut(&(is, link.is_image))?.pop_front());
            let mut take = |key| waiting.get_mut(&key).and_then(VecDeque::pop_front).is_some();
            let missing = || places.of("", &format!("{MISSING}{}", url::name_of(&link.url)));
            let is_elsewhere = match link.is_image {
                false => own.is_none() && take(key),
                // Its file may be missing on both sides, or Bindery may draw what the old generator drew.
                true => {
                    take(key)
                        || places.was_dead(name, &link.url) && take((true, missing()))
                        || take((true, Place::Url(String::new())))
                }
            };
            if is_elsewhere {
                continue;
            }
            let (code, what) =
                if link.is_image { (Code::LostImage, "image") } else { (Code::LostLink, "link to") };
            let now = own.map_or("", |own| &own.url);
            if has_misread_url(&link.url, now) {
                let message = format!("the old generator misread markup in {}", quote(&link.url, 0));
                self.report(Code::MendedMarkup, link.passage, message, [&link.url, now]).share = None;
                continue;
            }
            let message = format!("the {what} {} is lost", quote(&link.url, 0));
            let note =
                own.filter(|_| !now.starts_with(MISSING)).map(|_| format!("this site has `{now}` there"));
            let difference = match link.stands_alone {
                true => {
                    let (around, name) = (self.source_around(link.passage), url::name_of(&link.url));
                    self.push(code, Some(around), Some(name), message, [&link.url, now]);
                    self.blame_layout(link.passage)
                }
                false => self.report(code, link.passage, message, [&link.url, now]),
            };
            (difference.diagnostic.note, difference.led_to) = (note, places.within(name, &link.url));
        }
    }

    pub(super) fn next_page(&mut self) {
        let (Sites { site, places, .. }, Pair { name, old, page, .. }) = (self.sites, self.pair);
        let Some(was) = old.next.as_ref().filter(|url| !places.was_dead(name, url) && !old.lists_posts)
        else {
            return;
        };
        let next = site.navigation.next(*page).map(|next| url::relative("", &site.page(next).address.url));
        let place = places.of(name, url::split(was).0);
        // Bindery reads on from the first place of a page that is listed twice, so that reading never goes in a circle.
        let is_repeated = |page| {
            let entries =
                site.navigation.nodes.iter().enumerate().filter(|(_, node)| node.page == Some(page));
            entries
                .filter(|(_, node)| node.id.is_none())
                .any(|(at, _)| Some(at) != site.navigation.node_of(page))
        };
        // A theme may chain the posts that no navigation lists by their dates.
        let is_post = next.is_none() && site.unit(*page).meta.values.contains_key("date");
        if next.as_ref().is_none_or(|next| places.of("", next) != place)
            && !is_post
            && !is_repeated(*page)
            && matches!(place, Place::Passage(next, _) if !is_repeated(next))
        {
            let now = next.as_ref().map_or("none".into(), |next| format!("`{next}`"));
            let message = format!("the page after `{name}` was `{was}`, and is now {now}");
            self.push(Code::ChangedOrder, None, None, message, [was, next.as_deref().unwrap_or("")]);
        }
    }

    pub(super) fn first_link(&self, was: usize) -> Option<&Link> {
        let links = &self.pair.old.reading.links;
        links.get(links.partition_point(|link| link.passage < was)).filter(|link| link.passage == was)
    }
}
