//! Times sanuki beside its peers, in one run. docs/performance.md has the method and the figures.

mod backend;
mod classes;
mod cli;
mod explore;
mod export;
mod kit;
mod macros;
mod measure;
mod scale;
mod scene;
mod state;
mod tsmp;

use clap::Parser;

/// Times sanuki beside its peers.
#[derive(Parser)]
struct Arguments {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Run only the rows whose names contain this
    #[arg(default_value = "")]
    filter: String,
}

/// One comparison.
struct Row {
    name: String,
    peer: &'static str,
    /// Above 1, sanuki is ahead.
    ratio: f64,
    goal: f64,
    /// The figures behind the ratio.
    detail: String,
}

impl Arguments {
    fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    fn print(&self, Row { name, peer, ratio, goal, detail }: Row) {
        if self.json {
            println!(
                "{}",
                serde_json::json!({ "name": name, "peer": peer, "ratio": ratio, "goal": goal, "detail": detail })
            );
        } else {
            let verdict = if ratio >= goal { "met" } else { "MISSED" };
            println!("{name:<28} {ratio:>7.2} x {peer:<8} goal {goal:<4} {verdict:<6}  {detail}");
        }
    }
}

fn main() {
    if cli::stand_in_for_cargo() || explore::search_as_child() {
        return;
    }
    let arguments = Arguments::parse();
    backend::rows(&arguments);
    state::rows(&arguments);
    scene::rows(&arguments);
    tsmp::rows(&arguments);
    macros::rows(&arguments);
    cli::rows(&arguments);
    export::rows(&arguments);
    explore::rows(&arguments);
    kit::rows(&arguments);
    scale::rows(&arguments);
}
