use sanuki::prelude::*;
use sanuki_tests::seat;

#[derive(Clone, Copy, Debug, Default, PartialEq, Syncable)]
enum Phase {
    #[default]
    Lobby = 10,
    Playing = 20,
}

macro_rules! every_type {
    ($($field:ident $list:ident: $ty:ty = $value:expr;)*) => {
        #[behaviour]
        #[derive(Debug, PartialEq)]
        struct Everything {
            $(#[synced] $field: $ty, #[synced] $list: Vec<$ty>,)*
            #[synced]
            array: [Phase; 2],
            #[inspector]
            preset: Url,
            heard: Vec<String>,
        }

        fn fill(state: &mut Everything) {
            $(state.$field = $value(&*state); state.$list = vec![$value(&*state), Default::default()];)*
            state.array = [Phase::Playing, Phase::Lobby];
        }
    };
}

every_type! {
    a la: bool = |_| true;
    b lb: char = |_| 'う';
    c lc: i8 = |_| i8::MIN;
    d ld: i16 = |_| i16::MIN;
    e le: i32 = |_| i32::MIN;
    f lf: i64 = |_| i64::MIN;
    g lg: u8 = |_| u8::MAX;
    h lh: u16 = |_| u16::MAX;
    i li: u32 = |_| u32::MAX;
    j lj: u64 = |_| u64::MAX;
    k lk: f32 = |_| 0.1;
    l ll: f64 = |_| 0.1;
    m lm: String = |_| "さぬき 🍜".to_string();
    n ln: Vector2 = |_| Vector2 { x: 1.0, y: 2.0 };
    o lo: Vector3 = |_| Vector3 { x: 1.0, y: 2.0, z: 3.0 };
    p lp: Vector4 = |_| Vector4 { x: 1.0, y: 2.0, z: 3.0, w: 4.0 };
    q lq: Quaternion = |_| Quaternion { x: 0.0, y: 0.6, z: 0.0, w: 0.8 };
    r lr: Color = |_| Color { r: 0.1, g: 0.2, b: 0.3, a: 0.4 };
    s ls: Color32 = |_| Color32 { r: 1, g: 2, b: 3, a: 255 };
    t lt: Url = |state: &Everything| state.preset.clone();
    u lu: Phase = |_| Phase::Playing;
}

#[methods]
impl Everything {
    fn fill_in(&mut self) -> Everything {
        fill(self);
        self.request_serialization();
        self.copy()
    }

    fn copy(&self) -> Everything {
        Everything::clone(self)
    }

    #[network_callable]
    #[allow(clippy::too_many_arguments)]
    pub fn eight(
        &mut self,
        a: bool,
        b: char,
        c: u64,
        d: f32,
        e: String,
        f: Vec<i16>,
        g: Phase,
        h: [Color32; 1],
    ) {
        self.heard.push(format!("{a} {b} {c} {d} {e} {f:?} {g:?} {}", h[0].g));
    }
}

fn two_players() -> (Sim, Link<Everything>, [Player; 2]) {
    let world = World::parse("[objects.It.Everything]\npreset = 'https://example.com/a'").unwrap();
    let mut sim = Sim::with(&world, Options::plain());
    let players = seat(&mut sim);
    (sim, world.find("It"), players)
}

#[test]
fn every_syncable_type_arrives_unchanged() {
    let (mut sim, it, [ann, bo]) = two_players();
    let sent = sim.call(ann, it, |it| it.fill_in());
    // Compared as text, since Unity's `==` is approximate.
    assert_ne!(format!("{:?}", sim.read(bo, it).copy()), format!("{sent:?}"));
    sim.settle();
    assert_eq!(format!("{:?}", sim.read(bo, it).copy()), format!("{sent:?}"));
    assert_eq!(sent.t.get(), "https://example.com/a");
}

#[test]
fn eight_arguments_arrive_unchanged() {
    let (mut sim, it, [ann, bo]) = two_players();
    let colour = Color32 { r: 0, g: 9, b: 0, a: 0 };
    let arguments =
        (true, 'x', u64::MAX, 0.5, "text".to_string(), vec![-1, 2], Phase::Playing, [colour]);
    sim.call(ann, it, |it| it.send(Target::Others, Everything::eight, arguments));
    sim.settle();
    assert_eq!(sim.read(bo, it).heard, ["true x 18446744073709551615 0.5 text [-1, 2] Playing 9"]);
}

#[test]
fn a_char_that_udon_cannot_hold_fails_the_snapshot() {
    let (mut sim, it, [ann, bo]) = two_players();
    sim.call(ann, it, |it| {
        (it.b, it.e) = ('🍜', 1);
        it.request_serialization();
    });
    sim.settle();
    assert_eq!(sim.read(bo, it).e, 0);
    assert_eq!(sim.logs(ann), ["cannot sync \"It\": a synced `char` is beyond U+FFFF"]);
}
