use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced(on_change = shw)]
    open: bool,
}

#[methods]
impl Door {
    fn show(&mut self) {}
}

fn main() {}
