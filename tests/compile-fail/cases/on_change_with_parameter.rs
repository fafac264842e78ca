use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced(on_change = show)]
    open: bool,
}

#[methods]
impl Door {
    fn show(&mut self, _open: bool) {}
}

fn main() {}
