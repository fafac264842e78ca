//! A failure, told as a story.

use super::network::{ASSUMED, Mode, Network};
use super::plan::{Cue, Deed, Move, Plan};
use super::play::{Failure, Play};
use super::{Moment, Replay, Scenario};
use crate::{Asked, Happening, Point, Step};
use sanuki_core::{ObjectId, Target, Value, schema};
use sanuki_engine::Player;
use sanuki_engine::input::Action;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

/// How many lines may follow from one move.
const MOST_CONSEQUENCES: usize = 14;

/// A run that failed, after shrinking. It displays as its title and its story.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong, in a line.
    pub title: String,
    /// What happened, with source lines, and what it depends on.
    pub story: String,
    /// The number of the run that first showed it, from 1.
    pub run: u64,
    /// How many players the story has.
    pub players: usize,
    /// How many actions and disturbances it has, apart from joins.
    pub moves: usize,
    /// The same run, to keep.
    pub replay: Replay,
    /// The same run, as a page of HTML.
    pub report: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}", self.title, self.story)
    }
}

impl Finding {
    /// `first` is how the plan failed before it was shrunk.
    pub(super) fn new(scenario: &Scenario<'_>, plan: Plan, first: Failure) -> Self {
        let (play, outcome) = Play::of(scenario, &plan, true);
        let failure = outcome.err().map_or(first, |failure| *failure);
        let needs = needs(&play, &plan, &failure);
        Self::told(&play, &plan, &failure, &needs)
    }

    pub(super) fn unrepeatable(scenario: &Scenario<'_>, plan: Plan, failure: Failure) -> Self {
        let finding = Self::told(&Play::of(scenario, &plan, true).0, &plan, &failure, "");
        Self {
            story: failure.details.iter().map(|line| format!("  {}\n", printable(line))).collect(),
            ..finding
        }
    }

    fn told(play: &Play<'_>, plan: &Plan, failure: &Failure, needs: &str) -> Self {
        let mut story = String::new();
        for (position, (step, &(time, start))) in
            play.plan.moves.iter().zip(&play.marks).enumerate()
        {
            let gap = position.checked_sub(1).map(|last| (time - play.marks[last].0) / 1_000);
            let text =
                format!("{}{} {}.", when(step, gap), plan.name(step.who), deed(play, &step.deed));
            if step.deed != Deed::Nothing {
                line(&mut story, Some(time), &text);
            }
            let end =
                play.marks.get(position + 1).map_or(steps(play).len(), |(_, end)| *end).max(start);
            let has_begun = play.plan.moves[..=position].iter().any(|step| step.deed != Deed::Join)
                || position + 1 == play.marks.len();
            consequences(
                &mut story,
                play,
                if has_begun { &play.run.trace()[start..end] } else { &[] },
            );
        }
        line(&mut story, Some(play.now()), &failure.title);
        failure
            .details
            .iter()
            .cloned()
            .chain(apart(play, &failure.details))
            .for_each(|text| line(&mut story, None, &format!("  {text}")));
        story += &format!("\n{needs}");

        let (title, players) = (printable(&failure.title), plan.players().len());
        let (replay, report) =
            (Replay::of(play.scenario, plan, &title, &failure.key), play.run.page(&title, &story));
        Self { title, story, run: 1, players, moves: plan.moves.len() - players, replay, report }
    }
}

/// The trace up to the first fault. The rest of that frame has no part in it.
fn steps<'p>(play: &'p Play<'_>) -> &'p [Step] {
    let mut parts = play.run.trace().split(|step| matches!(step.what, Happening::Faulted(_)));
    parts.next().unwrap_or_default()
}

/// Keeps users' text from breaking the line or steering the terminal.
pub fn printable(text: &str) -> String {
    let is_special =
        |symbol: char| symbol.is_control() || matches!(symbol, '\u{2028}' | '\u{2029}');
    text.chars()
        .map(|symbol| {
            if is_special(symbol) {
                symbol.escape_default().to_string()
            } else {
                symbol.to_string()
            }
        })
        .collect()
}

fn line(story: &mut String, time: Option<u64>, text: &str) {
    const WIDEST: usize = 200;
    let (time, text) =
        (time.map_or(String::new(), |time| format!("{:.3}", time as f64 / 1e6)), printable(text));
    let cut = if text.chars().count() > WIDEST { "…" } else { "" };
    _ = writeln!(story, "{time:>8}  {text:.WIDEST$}{cut}");
}

fn when(step: &Move, gap_ms: Option<u64>) -> String {
    match (step.cue, step.wait_ms, gap_ms) {
        (_, _, None) | (Cue::Rest, 0, _) => String::new(),
        (Cue::Moment(Moment::Loaded), 0, _) => "In the joiner's first frame, ".to_owned(),
        (_, _, Some(0)) => "At the same moment, ".to_owned(),
        (_, _, Some(ms @ ..1_000)) => format!("{ms} ms later, "),
        (_, _, Some(ms)) => format!("{:.1} s later, ", ms as f64 / 1e3),
    }
}

fn deed(play: &Play<'_>, deed: &Deed) -> String {
    let world = &play.scenario.world;
    match deed {
        Deed::Nothing => "waits".to_owned(),
        Deed::Join => "joins".to_owned(),
        Deed::Return => "comes back".to_owned(),
        Deed::Leave => "leaves".to_owned(),
        Deed::TimeOut => "is cut off".to_owned(),
        Deed::Sleep { ms } => format!("sleeps for {} s", *ms as f64 / 1e3),
        Deed::Use(object, action) => {
            let object = world
                .wiring()
                .objects
                .get(object.index())
                .map_or("a copy".to_owned(), |object| format!("{:?}", object.path));
            match action {
                Action::Interact => format!("uses {object}"),
                Action::Press => format!("presses {object}"),
                Action::Slide(value) => format!("slides {object} to {value}"),
                Action::Type(text) => format!("types {text:?} in {object}"),
                Action::Grab => format!("picks up {object}"),
                Action::Use => format!("squeezes {object}"),
                Action::Drop => format!("drops {object}"),
                Action::Enter => format!("walks into {object}"),
                Action::Exit => format!("walks out of {object}"),
            }
        }
        Deed::Act { action, number } => match &play.scenario.actions[*action] {
            action if action.numbers == 1 => format!("does {:?}", action.name),
            action => format!("does {:?} with {number}", action.name),
        },
        Deed::Forge(target, callback, arguments) => {
            let ((object, method), arguments) = (
                crate::node::describe(world, *callback),
                arguments.iter().map(Value::to_string).collect::<Vec<_>>(),
            );
            let target = match target {
                Target::Owner => "its owner",
                Target::Others => "the others",
                _ => "everyone",
            };
            format!("forges {method}({}) on {object:?}, for {target}", arguments.join(", "))
        }
    }
}

/// Whether a class is the world's, and not one of sanuki's.
fn is_own(class: &str) -> bool {
    schema().iter().any(|(_, table)| table.name == class && !table.is_shipped())
}

fn is_synced(class: &str, field: &str) -> bool {
    let tables = schema().iter().filter(|(_, table)| table.name == class);
    tables.flat_map(|(_, table)| &table.fields).any(|own| own.name == field && own.synced)
}

/// What the network did about a move, and what that changed in the world's own fields.
fn consequences(story: &mut String, play: &Play<'_>, steps: &[Step]) {
    let is_told = |step: &&Step| match &step.what {
        Happening::Changed { class, .. } => is_own(class),
        Happening::Owner { owner, .. } => {
            *owner != step.player
                || !steps.iter().any(|asked| {
                    asked.time == step.time
                        && asked.player == step.player
                        && matches!(asked.what, Happening::Asked { .. })
                })
        }
        Happening::Asked { .. }
        | Happening::ReceivedEvent { .. }
        | Happening::AppliedSnapshot { .. }
        | Happening::HeardLeave(_)
        | Happening::HeardRestore(_)
        | Happening::HeardSuspension(..)
        | Happening::Woke
        | Happening::Loaded => true,
        _ => false,
    };
    let mut told: Vec<&Step> = steps.iter().filter(is_told).collect();
    // Several requests make one snapshot.
    let snapshot = |step: &Step| match &step.what {
        Happening::Asked { object, what: Asked::Snapshot, .. } => {
            Some((step.time, step.player, object.to_owned()))
        }
        _ => None,
    };
    told.dedup_by(|later, earlier| {
        let is_same = snapshot(later).is_some() && snapshot(later) == snapshot(earlier);
        if is_same {
            *earlier = *later;
        }
        is_same
    });
    // What comes last is nearest to the next move, or to the failure.
    let skipped = MOST_CONSEQUENCES / 2..told.len().saturating_sub(MOST_CONSEQUENCES / 2);
    for (position, step) in told.iter().enumerate() {
        if !skipped.contains(&position) {
            let text = format!("  {} {}", play.run.name(step.player), play.run.tell(&step.what));
            line(story, Some(step.time.as_micros() as u64), &text);
        } else if position == skipped.start {
            line(story, None, &format!("  ({} more, which the report has)", skipped.len()));
        }
    }
}

/// The fields that have changed and end up differing between the clients, with who has which
/// value, unless that has been `told`.
fn apart(play: &Play<'_>, told: &[String]) -> Vec<String> {
    const MOST: usize = 6;
    let mut fields = BTreeMap::<_, BTreeMap<_, &str>>::new();
    for Step { player, what, .. } in steps(play) {
        // The builtins' own bookkeeping always differs between an owner and the rest.
        if let Happening::Changed { object, class, field, value } = what
            && (is_own(class) || is_synced(class, field))
        {
            fields.entry((object, field)).or_default().insert(*player, value);
        }
    }
    let describe = |((object, field), values): (&(&String, &&str), &BTreeMap<_, &str>)| {
        let mut holders = BTreeMap::<&str, Vec<&str>>::new();
        play.run.active().for_each(|player| {
            holders
                .entry(values.get(&player).copied().unwrap_or("unchanged"))
                .or_default()
                .push(play.run.name(player))
        });
        let parts: Vec<String> = holders
            .iter()
            .map(|(value, names)| format!("{value} for {}", names.join(" and ")))
            .collect();
        let subject = format!("`{field}` on {object:?}");
        let is_news = parts.len() > 1 && !told.iter().any(|line| line.starts_with(&subject));
        is_news.then(|| format!("{subject} is {}", parts.join("; ")))
    };
    fields.iter().filter_map(describe).take(MOST).collect()
}

/// Whether a client asked for a snapshot of an object, and then heard that it is another's.
fn wrote_as_owner(play: &Play<'_>, object: ObjectId, player: Player) -> bool {
    let path = play.scenario.world.path(object);
    let mut own = play.run.trace().iter().rev().filter(|step| step.player == player);
    let has_lost = own.find_map(|step| match &step.what {
        Happening::Owner { object, .. } if object == path => Some(true),
        Happening::Asked { object, what: Asked::Snapshot, .. } if object == path => Some(false),
        _ => None,
    });
    let is_request = |step: &Step| matches!(&step.what, Happening::Asked { object, what: Asked::Snapshot, .. } if object == path);
    has_lost == Some(true) && own.any(is_request)
}

fn has_replica(play: &Play<'_>, object: ObjectId) -> bool {
    let scene = &play.scenario.world.template().scene;
    let mut classes =
        scene.components_on(object).flat_map(|id| schema().ancestry(scene[id].class.id()));
    classes.any(|class| Some(class) == schema().shipped("Replica"))
}

/// What the failure depends on, beyond its moves.
fn needs(play: &Play<'_>, plan: &Plan, failure: &Failure) -> String {
    let (network, mut text) = (&plan.network, String::new());
    let fails_on = |network: Network| {
        let plan = Plan { network, moves: plan.moves.clone() };
        Play::of(play.scenario, &plan, false).1.is_err_and(|own| own.key == failure.key)
    };
    let fails_with = |point: Point, mode: Mode| fails_on(network.with(point, mode));
    if network.is_hostile && !fails_on(Network { is_hostile: false, ..network.clone() }) {
        let quirks: Vec<String> =
            play.run.quirks().iter().map(|quirk| format!("{quirk:?}")).collect();
        let quirks = if quirks.is_empty() { "none".to_owned() } else { quirks.join(", ") };
        _ = writeln!(
            text,
            "It needs the hostile profile. This run's quirks, which may not all matter: {quirks}."
        );
    }
    let is_rule = |point: Point| ASSUMED.iter().any(|(own, _)| *own == point);
    let timing =
        network.varied().filter(|&(point, _)| !is_rule(point) && !fails_with(point, Mode::Plain));
    let timing: Vec<&str> = timing.map(|(point, _)| point.name()).collect();
    if !timing.is_empty() {
        _ = writeln!(text, "It needs these to vary, within the profile: {}.", timing.join(", "));
    }
    let mut is_assumed =
        failure.stray.is_some_and(|(object, player)| wrote_as_owner(play, object, player));
    if is_assumed {
        text += "This schedule needs a rule that sanuki only assumes: a client that loses an object keeps its unsent writes.\n";
        if failure.stray.is_some_and(|(object, _)| !has_replica(play, object)) {
            text += "To put that right, give the behaviour `extends = Replica`.\n";
        }
    }
    for (point, [first, last]) in ASSUMED {
        let rule = match [Mode::Plain, Mode::Second].map(|mode| fails_with(point, mode)) {
            [true, true] => continue,
            [true, false] => first.to_owned(),
            [false, true] => last.to_owned(),
            [false, false] => format!("it varies from case to case whether {first}, or {last}"),
        };
        is_assumed = true;
        _ = writeln!(text, "This schedule needs a rule that sanuki only assumes: {rule}.");
    }
    if !is_assumed {
        let network =
            if text.is_empty() { "It happens on the plainest network, and" } else { "It happens" };
        _ = writeln!(
            text,
            "{network} whichever way VRChat settles the points that it leaves open."
        );
    }
    text
}
