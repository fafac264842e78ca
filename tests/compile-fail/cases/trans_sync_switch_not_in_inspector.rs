use sanuki::prelude::*;

#[behaviour(extends = sanuki::tsmp::NetworkBehaviour)]
pub struct Door {
    #[trans_sync(enabled_by = shown)]
    angle: f32,
    shown: bool,
}

fn main() {}
