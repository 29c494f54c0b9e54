//! Arranging a graph in ranks with `dugong`, a port of the dagre library that Mermaid uses.
//!
//! As in Mermaid, a group whose members have no edge to the outside is arranged alone, in a direction of its own,
//! and then counts as one node. Any other is arranged with what is around it.

use dugong::graphlib::{self, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, WorkControl, WorkError};
use rustc_hash::FxHashMap;

use super::graph::{Direction, Edge, Graph, Head, NodeId};
use super::shape::{Frame, PADDING};
use super::{edges, refusal};
use crate::diagram::canvas::{Canvas, Pen, Point, along, middle_of};
use crate::diagram::diagnostic::{DiagramDiagnostic, Result};
use crate::diagram::outline::Surface;

/// How many ranks the edges and groups of one arrangement may span in all. The library makes a node for each.
const MAX_SPANS: usize = 20_000;
/// The most work that a layout may take, in the library's units, which are about one step each.
const MAX_WORK: usize = 200_000_000;

/// How far an edge from a node to itself reaches.
const LOOP: f64 = 30.0;

#[derive(Clone, Default)]
struct Route {
    /// The points between the two nodes.
    bends: Vec<Point>,
    words: Option<Point>,
    /// The group that it was arranged in.
    scope: Option<NodeId>,
}

/// The places of nodes and edges. Each is from the corner of the nearest group that is arranged alone, until [`Layout::settle`].
struct Layout<'a> {
    graph: &'a Graph,
    /// Whether each node is a group that is arranged with what is around it.
    is_open: Vec<bool>,
    frames: Vec<Frame>,
    /// For a group that is arranged alone, the width that its members take.
    inner_widths: Vec<f64>,
    routes: Vec<Route>,
    budget: Budget,
}

struct Budget(usize);

impl WorkControl for Budget {
    fn charge(&mut self, units: usize) -> Result<(), WorkError> {
        self.0 = self.0.checked_sub(units).ok_or(WorkError::Interrupted)?;
        Ok(())
    }
}

fn too_tangled(error: dugong::LayoutError) -> DiagramDiagnostic {
    refusal(0, &format!("it is too tangled to arrange ({error})"))
}

impl Graph {
    /// Arranges and draws the graph. Returns the words of its nodes.
    pub fn draw(&self, canvas: &mut Canvas) -> Result<Vec<String>> {
        self.check_size()?;
        let mut is_open = vec![false; self.nodes.len()];
        for &Edge { ends: [from, to], .. } in &self.edges {
            for (inner, outer) in [(from, to), (to, from)] {
                let left =
                    self.ancestors(inner).filter(|&group| group != outer && !self.is_within(outer, group));
                left.for_each(|group| is_open[group] = true);
            }
        }
        let frames = vec![Frame::default(); self.nodes.len()];
        let routes = vec![Route::default(); self.edges.len()];
        let mut layout = Layout {
            graph: self,
            is_open,
            inner_widths: vec![0.0; frames.len()],
            frames,
            routes,
            budget: Budget(MAX_WORK),
        };
        layout.arrange(None, self.direction)?;
        layout.settle(None, (0.0, 0.0));
        layout.draw(canvas);
        Ok(self.nodes.iter().filter(|node| !node.shape.is_mark()).map(|node| node.words.text()).collect())
    }
}

impl Layout<'_> {
    /// The group whose arrangement a node is part of.
    fn scope(&self, node: NodeId) -> Option<NodeId> {
        self.graph.ancestors(node).find(|&group| !self.is_open[group])
    }

    fn members(&self, scope: Option<NodeId>) -> Vec<NodeId> {
        (0..self.frames.len()).filter(|&node| self.scope(node) == scope).collect()
    }

    /// Whether it joins a group to something within that group.
    fn is_inward(&self, &Edge { ends: [from, to], .. }: &Edge) -> bool {
        self.graph.is_within(from, to) || self.graph.is_within(to, from)
    }

    /// The node that stands for an end of an edge. For an open group it is a member that starts or ends the flow.
    fn stand_in(&self, node: NodeId, side: usize, members: &[NodeId]) -> NodeId {
        let graph = self.graph;
        let mut inner: Vec<NodeId> = members
            .iter()
            .copied()
            .filter(|&member| !self.is_open[member] && graph.is_within(member, node))
            .collect();
        if side == 0 {
            inner.reverse();
        }
        let goes_on = |member: NodeId| {
            graph
                .edges
                .iter()
                .any(|edge| edge.ends[side] == member && graph.is_within(edge.ends[1 - side], node))
        };
        inner.iter().copied().find(|&member| !goes_on(member)).or(inner.first().copied()).unwrap_or(node)
    }

    /// Places the members of a scope from (0, 0), and returns the room that they take.
    fn arrange(&mut self, scope: Option<NodeId>, direction: Direction) -> Result<Point> {
        let (graph, members) = (self.graph, self.members(scope));
        let runs_down = matches!(direction, Direction::TB | Direction::BT);
        let has_marks = graph
            .edges
            .iter()
            .any(|edge| edge.heads.iter().any(|head| !matches!(head, Head::None | Head::Arrow)));
        let mut ranked =
            graphlib::Graph::new(GraphOptions { multigraph: true, compound: true, directed: true });
        let ranksep = if has_marks {
            70.0
        } else if members.iter().any(|&member| self.is_open[member]) {
            50.0
        } else {
            40.0
        };
        ranked.set_graph(GraphLabel { rankdir: direction, nodesep: 32.0, ranksep, ..GraphLabel::default() });
        for &member in &members {
            let (width, height) = self.room(member, runs_down)?;
            ranked.set_node(member.to_string(), NodeLabel { width, height, ..NodeLabel::default() });
        }
        for &member in &members {
            if let Some(parent) = graph.nodes[member].parent.filter(|&parent| self.is_open[parent]) {
                ranked.set_parent(member.to_string(), parent.to_string());
            }
        }
        let mut keys = Vec::new();
        for (index, edge) in graph.edges.iter().enumerate() {
            if self.scope(edge.ends[0]) == scope && !self.is_inward(edge) && edge.ends[0] != edge.ends[1] {
                let [from, to] =
                    [0, 1].map(|side| self.stand_in(edge.ends[side], side, &members).to_string());
                let (width, height) =
                    (edge.words.width() + if edge.words.is_empty() { 0.0 } else { 8.0 }, edge.words.height());
                let label = EdgeLabel {
                    width,
                    height,
                    minlen: edge.extra_length + 1,
                    weight: 1.0,
                    ..EdgeLabel::default()
                };
                ranked.set_edge_named(from.clone(), to.clone(), Some(index.to_string()), Some(label));
                keys.push((index, from, to));
            }
        }
        self.check_spans(&ranked)?;
        dugong::layout_controlled(&mut ranked, &mut self.budget).map_err(too_tangled)?;

        for &member in &members {
            let Some(placed) = ranked.node(&member.to_string()) else { continue };
            self.frames[member].centre = placed.x.zip(placed.y).unwrap_or_default();
            if self.is_open[member] {
                self.frames[member].size = (placed.width, placed.height);
            }
        }
        for &member in &members {
            self.route_loops(member, scope, runs_down);
        }
        for (index, from, to) in keys {
            let Some(placed) = ranked.edge(&from, &to, Some(&index.to_string())) else { continue };
            let inner = placed.points.get(1..placed.points.len().saturating_sub(1)).unwrap_or_default();
            let bends = inner.iter().map(|point| (point.x, point.y)).collect();
            self.routes[index] = Route { bends, words: placed.x.zip(placed.y), scope };
        }
        Ok(if members.is_empty() { (0.0, 0.0) } else { (ranked.graph().width, ranked.graph().height) })
    }

    /// Refuses a graph that is past [`MAX_SPANS`], before the library sets memory aside for it.
    fn check_spans(&mut self, ranked: &graphlib::Graph<NodeLabel, EdgeLabel, GraphLabel>) -> Result<()> {
        let groups = self.is_open.iter().filter(|is_open| **is_open).count();
        let lengths: usize = self.graph.edges.iter().map(|edge| edge.extra_length + 1).sum();
        if (self.graph.edges.len() + groups) * (lengths + 2 * groups) <= MAX_SPANS {
            return Ok(());
        }
        let (mut ranks, mut spans) = (FxHashMap::default(), 0);
        for node in dugong::rank::plan_controlled(ranked, &mut self.budget).map_err(too_tangled)?.nodes {
            spans += node.min_rank.zip(node.max_rank).map_or(0, |(first, last)| first.abs_diff(last));
            ranks.insert(node.id, node.rank.unwrap_or(0));
        }
        spans += ranked.edges().map(|edge| ranks[&edge.v].abs_diff(ranks[&edge.w])).sum::<u32>();
        if spans as usize > MAX_SPANS {
            return Err(refusal(0, "it exceeds the limit of 20,000 ranks that edges and groups span in all"));
        }
        Ok(())
    }

    /// The edges from a node to itself, each with the room that it takes beside the node.
    fn loops(&self, node: NodeId, runs_down: bool) -> Vec<(usize, f64)> {
        let own = self.graph.edges.iter().enumerate().filter(|(_, edge)| edge.ends == [node, node]);
        own.map(|(index, edge)| {
            (index, LOOP + if runs_down { edge.words.width() } else { edge.words.height() })
        })
        .collect()
    }

    /// A loop stands to the right of its node in a graph that runs down, and else below it.
    fn route_loops(&mut self, node: NodeId, scope: Option<NodeId>, runs_down: bool) {
        let Frame { centre: (x, y), size } = self.frames[node];
        let at = |out: f64, aside: f64| if runs_down { (x + out, y + aside) } else { (x + aside, y + out) };
        let mut start = if runs_down { size.0 } else { size.1 } / 2.0;
        for (index, room) in self.loops(node, runs_down) {
            let bends = vec![at(start + LOOP - 4.0, -20.0), at(start + LOOP - 4.0, 20.0)];
            self.routes[index] = Route { bends, words: Some(at(start + (LOOP + room) / 2.0, 0.0)), scope };
            start += room;
        }
    }

    /// Sizes a node, and returns the room to keep for it.
    fn room(&mut self, id: NodeId, runs_down: bool) -> Result<Point> {
        let (graph, node) = (self.graph, &self.graph.nodes[id]);
        if self.is_open[id] {
            return Ok((0.0, 0.0));
        }
        let size = if node.shape.is_group() {
            let (width, height) = self.arrange(Some(id), node.direction.unwrap_or_default())?;
            self.inner_widths[id] = width;
            (width.max(node.words.width()) + 2.0 * PADDING.0, height + node.words.height() + 2.0 * PADDING.0)
        } else {
            node.size(&graph.style_of(id), runs_down)
        };
        self.frames[id].size = size;
        let loops = 2.0 * self.loops(id, runs_down).iter().map(|(_, room)| room).sum::<f64>();
        let size = if runs_down { (size.0 + loops, size.1) } else { (size.0, size.1 + loops) };
        // The library leaves an open group room for one line of its title, but only as wide as its members.
        let titles = graph.ancestors(id).take_while(|&group| self.is_open[group]).filter(|&group| {
            (0..id).all(|earlier| self.is_open[earlier] || !graph.is_within(earlier, group))
        });
        let widen = |(width, height): Point, group: NodeId| {
            let title = &graph.nodes[group].words;
            (width.max(title.width() - 30.0), height + 2.0 * (title.height() - 20.0).max(0.0))
        };
        Ok(titles.fold(size, widen))
    }

    /// Moves what was arranged in a scope so that it starts at `corner`.
    fn settle(&mut self, scope: Option<NodeId>, corner: Point) {
        let shift = |point: &mut Point| *point = (point.0 + corner.0, point.1 + corner.1);
        for route in self.routes.iter_mut().filter(|route| route.scope == scope) {
            route.bends.iter_mut().chain(&mut route.words).for_each(shift);
        }
        for member in self.members(scope) {
            shift(&mut self.frames[member].centre);
            let node = &self.graph.nodes[member];
            if node.shape.is_group() && !self.is_open[member] {
                let frame = self.frames[member];
                let left = frame.centre.0 - self.inner_widths[member] / 2.0;
                self.settle(Some(member), (left, frame.sides()[1] + PADDING.0 + node.words.height()));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let graph = self.graph;
        let (mut groups, leaves): (Vec<NodeId>, Vec<NodeId>) =
            (0..graph.nodes.len()).partition(|&node| graph.nodes[node].shape.is_group());
        groups.sort_by_key(|&group| graph.ancestors(group).count());
        let draw_nodes = |canvas: &mut Canvas, nodes: &[NodeId]| {
            nodes
                .iter()
                .for_each(|&node| graph.nodes[node].draw(canvas, self.frames[node], &graph.style_of(node)));
        };
        draw_nodes(canvas, &groups);
        let paths: Vec<Vec<Point>> =
            graph.edges.iter().zip(&self.routes).map(|(edge, route)| self.path(edge, route)).collect();
        graph.edges.iter().zip(&paths).for_each(|(edge, path)| edges::draw(canvas, edge, path));
        for ((edge, route), path) in graph.edges.iter().zip(&self.routes).zip(&paths) {
            let is_free = |point: &Point| edge.ends.iter().all(|&end| !self.holds(end, *point));

            edges::draw_words(canvas, edge, route.words.filter(is_free).unwrap_or(middle_of(path)));
        }
        groups.iter().for_each(|&group| self.draw_title(canvas, group, &paths));
        draw_nodes(canvas, &leaves);
    }

    /// A group's title stands at the first place along its top that no edge crosses, or else over the edges.
    fn draw_title(&self, canvas: &mut Canvas, group: NodeId, paths: &[Vec<Point>]) {
        let words = self.graph.style_of(group).apply(&self.graph.nodes[group].words);
        let ([left, top, right, _], size) = (self.frames[group].sides(), (words.width(), words.height()));
        let (first, last) = (left + 6.0 + size.0 / 2.0, right - 6.0 - size.0 / 2.0);
        let places = [first, last, (first + last) / 2.0]
            .map(|x| Frame { centre: (x, top + 3.0 + size.1 / 2.0), size });
        let is_free = |frame: &Frame| {
            let mut steps = paths.iter().flat_map(|path| path.windows(2));
            !steps
                .any(|step| (0..=16).any(|part| frame.holds(along(step[0], step[1], f64::from(part) / 16.0))))
        };
        let free = places.into_iter().find(is_free);
        if free.is_none() {
            canvas.shape(&places[0].outline(3.0), Surface::Backdrop, None, &Pen::default());
        }
        words.draw(canvas, free.unwrap_or(places[0]).centre);
    }

    fn holds(&self, node: NodeId, point: Point) -> bool {
        self.graph.nodes[node].shape.holds(self.frames[node], point)
    }

    /// The points of an edge, from one outline to the other.
    fn path(&self, edge: &Edge, route: &Route) -> Vec<Point> {
        let [from, to] = edge.ends.map(|end| self.frames[end].centre);
        if self.is_inward(edge) {
            let leaves = self.graph.is_within(edge.ends[0], edge.ends[1]);
            let (member, group) =
                if leaves { (edge.ends[0], edge.ends[1]) } else { (edge.ends[1], edge.ends[0]) };
            let (x, y) = self.frames[member].centre;
            let [left, top, right, bottom] = self.frames[group].sides();
            let distance = |point: &Point| (point.0 - x).abs() + (point.1 - y).abs();
            let border = [(left, y), (x, top), (right, y), (x, bottom)]
                .into_iter()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let mut points = self.leave(member, vec![(x, y), border.unwrap_or(to)]);
            if !leaves {
                points.reverse();
            }
            return points;
        }
        // An edge to an open group goes on to one of its members, and is cut at the border.
        let aim = |end: NodeId, centre: Point, bend: Option<&Point>| match bend {
            Some(&bend) if self.is_open[end] && self.holds(end, bend) => bend,
            _ => centre,
        };
        let (from, to) =
            (aim(edge.ends[0], from, route.bends.first()), aim(edge.ends[1], to, route.bends.last()));
        let mut points = self.leave(edge.ends[0], [&[from], &route.bends[..], &[to]].concat());
        points.reverse();
        points = self.leave(edge.ends[1], points);
        points.reverse();
        points
    }

    /// Cuts off the start of a path, up to where it leaves a node.
    fn leave(&self, node: NodeId, mut points: Vec<Point>) -> Vec<Point> {
        let Some(first_outside) =
            points.iter().position(|&point| !self.holds(node, point)).filter(|&index| index > 0)
        else {
            return points;
        };
        let (mut inside, mut outside) = (points[first_outside - 1], points[first_outside]);
        for _ in 0..14 {
            let middle = middle_of(&[inside, outside]);
            *(if self.holds(node, middle) { &mut inside } else { &mut outside }) = middle;
        }
        points.splice(..first_outside, [outside]);
        points
    }
}
