use sanuki::prelude::*;

#[derive(Clone, Syncable)]
pub enum State {
    Shut,
    Ajar(f32),
}

fn main() {}
