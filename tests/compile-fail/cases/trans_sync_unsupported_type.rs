use sanuki::prelude::*;

#[behaviour(extends = sanuki::tsmp::NetworkBehaviour)]
pub struct Door {
    #[trans_sync]
    tint: Color,
}

fn main() {}
