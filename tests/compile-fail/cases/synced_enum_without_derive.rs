use sanuki::prelude::*;

#[derive(Clone, Default)]
pub enum State {
    #[default]
    Shut,
    Open,
}

#[behaviour]
pub struct Door {
    #[synced]
    state: State,
}

fn main() {}
