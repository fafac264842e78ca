//! Finds code that does not do the same thing twice, by taping one plan twice.

use super::Scenario;
use super::plan::Plan;
use super::play::{Play, Result, fail};
use sanuki_core::tape;
use serde_json::Value;

pub(super) const KEY: &str = "determinism";

/// Taping is slow, so it is for the first runs and then ever fewer.
pub(super) fn is_due(position: u64) -> bool {
    position < 4 || position.is_power_of_two() || position.is_multiple_of(4_096)
}

pub(super) fn check(scenario: &Scenario<'_>, plan: &Plan) -> Result {
    let [first, second] = [(); 2].map(|()| tape::record(|| drop(Play::of(scenario, plan, false))));
    let Some(position) =
        first.lines().chain([""]).zip(second.lines().chain([""])).position(|(a, b)| a != b)
    else {
        return Ok(());
    };
    let read = |line: &str| serde_json::from_str::<Value>(line).unwrap_or_default();
    let entry =
        first.lines().take(position).filter(|line| line.starts_with("[\"enter\"")).last().map(read);
    let culprit = entry.map_or("the scenario".to_owned(), |entry| {
        format!(
            "`{}::{}`",
            text(&entry[2]).rsplit("::").next().unwrap_or_default(),
            text(&entry[3])
        )
    });
    let [once, again] = [&first, &second]
        .map(|tape| describe(&tape.lines().nth(position).map(read).unwrap_or_default()));
    let advice = "look in what it calls for a `static`, the order of a `HashMap`, the machine's clock, or random numbers that are not the engine's";
    fail(
        KEY,
        format!("{culprit} is not deterministic"),
        [
            format!("once, {once}"),
            format!("on the same schedule again, {again}"),
            advice.to_owned(),
        ],
    )
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn describe(record: &Value) -> String {
    match text(&record[0]) {
        "call" => {
            format!("it used `{}` with {} at {}", text(&record[1]), record[3], text(&record[4]))
        }
        "check" => {
            let fields = record[2]
                .as_array()
                .into_iter()
                .flatten()
                .map(|field| format!("`{}` as {}", text(&field[1]), field[2]));
            format!(
                "it left {}",
                fields
                    .reduce(|all, field| format!("{all}, {field}"))
                    .unwrap_or("its fields alone".to_owned())
            )
        }
        "fault" => format!("it panicked at {}", text(&record[5])),
        "leave" => "it returned".to_owned(),
        _ => format!("the run went on with {record}"),
    }
}
