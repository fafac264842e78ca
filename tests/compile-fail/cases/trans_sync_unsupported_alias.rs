use sanuki::prelude::*;

type Seconds = f64;

#[behaviour(extends = sanuki::tsmp::NetworkBehaviour)]
pub struct Door {
    #[trans_sync]
    opened_at: Seconds,
}

fn main() {}
