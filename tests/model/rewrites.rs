//! Bodies are rewritten so that common code compiles. Where plain Rust accepts a body, the reference
//! here is the same tokens compiled as an ordinary `impl`.

use sanuki::prelude::*;
use sanuki_tests::stage;
use std::fmt::Write;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tally(i32);

impl Tally {
    fn plus(self, other: i32) -> i32 {
        self.0 * 1_000 + other
    }

    fn add(&mut self, other: i32) {
        self.0 += other;
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

thread_local! {
    static DROPS: std::cell::Cell<i32> = const { std::cell::Cell::new(0) };
}

#[derive(Clone, Debug, Default)]
struct Inner {
    list: Vec<i32>,
    slots: [i32; 8],
    maybe: Option<i32>,
    queue: std::collections::VecDeque<i32>,
}

struct Noisy;

impl Drop for Noisy {
    fn drop(&mut self) {
        DROPS.set(DROPS.get() + 1);
    }
}

fn helper() -> i32 {
    41
}

macro_rules! both_ways {
    ($this:ident: $($name:ident $body:block)*) => {
        #[derive(Debug, Default)]
        struct Plain {
            n: i32,
            m: i32,
            a: Vec<i32>,
            b: Vec<i32>,
            tally: Tally,
            other: Tally,
            map: std::collections::BTreeMap<i32, i32>,
            inner: Inner,
            text: String,
        }

        #[behaviour]
        struct Counter {
            calls: i32,
        }

        #[behaviour(extends = Counter)]
        struct Shadowed {
            n: i32,
            m: i32,
            a: Vec<i32>,
            b: Vec<i32>,
            tally: Tally,
            other: Tally,
            map: std::collections::BTreeMap<i32, i32>,
            inner: Inner,
            text: String,
        }

        #[methods]
        impl Counter {
            pub fn next(&mut self) -> Tally {
                self.calls += 1;
                Tally(self.calls)
            }

            pub fn calls(&self) -> i32 {
                self.calls
            }

            pub fn pair(&self, first: i32, second: i32) -> (i32, i32) {
                (first, second)
            }
        }

        both_ways!(@methods $this [#[methods] impl Shadowed] {} $($name $body)*);
        both_ways!(@methods $this [impl Plain] {
            fn next(&mut self) -> Tally {
                CALLS.set(CALLS.get() + 1);
                Tally(CALLS.get())
            }

            fn calls(&self) -> i32 {
                CALLS.get()
            }

            fn pair(&self, first: i32, second: i32) -> (i32, i32) {
                (first, second)
            }
        } $($name $body)*);

        $(#[test]
        fn $name() {
            let mut plain = Plain::default();
            plain.prepare();
            let expected = (format!("{:?}", plain.$name()), plain.describe());
            DROPS.set(0);
            let (mut sim, link, [ann]) = stage::<Shadowed, 1>(Options::plain());
            let actual = sim.call(ann, link, |it| {
                it.prepare();
                (format!("{:?}", it.$name()), it.describe())
            });
            assert_eq!(actual, expected);
        })*
    };
    (@methods $this:ident [$($head:tt)*] {$($inherited:tt)*} $($name:ident $body:block)*) => {
        $($head)* {
            const LIMIT: i32 = 3;

            $($inherited)*

            fn twice(value: i32) -> i32 {
                value * 2
            }

            fn prepare(&mut self) {
                (self.n, self.m, self.a, self.b) = (1, 2, vec![1, 2, 3], vec![2, 5]);
                (self.tally, self.other) = (Tally(4), Tally(6));
            }

            fn describe(&self) -> String {
                format!("{:?}", (self.n, self.m, &self.a, &self.b, self.tally, self.other, &self.inner, &self.text))
            }

            fn bump(&mut self) -> i32 {
                (self.n, self.tally) = (100, Tally(9));
                1
            }

            fn total(&self) -> i32 {
                self.a.iter().sum()
            }

            $(fn $name(&mut $this) -> String {
                let result = $body;
                format!("{result:?}")
            })*
        }
    };
}

thread_local! {
    static CALLS: std::cell::Cell<i32> = const { std::cell::Cell::new(0) };
}

both_ways! { self:
    an_inherited_call_with_side_effects_runs_before_the_arguments { self.next().plus(self.calls()) }
    a_copied_number_is_read_before_the_arguments { self.n.max(self.bump()) }
    a_copied_struct_is_read_before_the_arguments { self.tally.plus(self.bump()) }
    a_variable_is_read_before_a_later_argument_changes_it {
        let mut index = 1;
        self.pair(index, { index += 1; self.n + index })
    }
    a_variable_is_read_before_a_macro_changes_it {
        let mut index = 1;
        macro_rules! advance { () => {{ index += 1; index }} }
        self.pair(index, advance!() + self.n)
    }
    the_right_side_of_an_assignment_runs_first { self.n += self.bump(); self.n }
    a_field_is_pushed_onto_another { self.a.push(self.m); self.a.push(self.total()); self.a.len() }
    a_fields_method_takes_a_getters_result { self.tally.add(self.total()); self.tally.add(self.m); self.tally }
    a_loop_over_one_field_writes_another { for x in &self.a { self.n += x; } self.n }
    a_closure_reads_one_field_while_another_changes { self.b.retain(|x| *x != self.m); self.b.len() }
    two_fields_are_swapped { std::mem::swap(&mut self.a, &mut self.b); self.a.len() }
    an_element_is_indexed_by_a_field { self.a[self.n as usize] = self.m; self.a.len() }
    an_operator_joins_two_fields { self.tally += self.other; self.tally }
    a_borrow_from_an_earlier_statement_lasts {
        let first = &self.a[0];
        for x in &self.b { self.n += x * first; }
        self.n
    }
    a_match_on_one_field_writes_another {
        match self.a.first() { Some(x) => self.b.push(*x), None => self.a.clear() }
        match self.total() { 0 => {} _ => self.b.extend_from_slice(&self.a) }
        self.b.len()
    }
    reading_inside_a_borrowing_loop_takes_no_mutable_borrow {
        let mut found = 0;
        for x in &self.a {
            if self.b.contains(&self.m) && self.tally.plus(self.n) > 0 { found += x + self.total(); }
        }
        found
    }
    a_temporary_lives_to_the_end_of_the_statement { (self.pair(self.n, [&Noisy].len() as i32), DROPS.get()) }
    self_names_the_struct { (Self::LIMIT, Self::twice(self.m), Self::default().n, format!("{}", Self::LIMIT)) }
    a_nested_item_keeps_its_own_self {
        struct Local(i32);
        impl Local {
            fn new() -> Self { Self(5) }
            fn get(&self) -> i32 { self.0 }
        }
        for x in &self.a { self.n += x + Local::new().get() + self::helper(); }
        self.n
    }
    an_operator_takes_an_inherited_getters_result { self.tally += Tally(self.other.0 + self.calls()); self.text += &self.describe(); self.tally }
    an_index_comes_from_a_method { self.inner.slots[self.total() as usize] += 1; self.inner.slots[self.bump() as usize] = self.n; self.n }
    a_nested_field_takes_a_getters_result { self.inner.list.push(self.total()); self.inner.list.len() }
    options_and_queues_are_written_beside_other_fields {
        self.inner.maybe = Some(1);
        if let Some(x) = self.inner.maybe.as_mut() { *x += self.n; }
        for x in &self.a { self.inner.queue.push_back(*x); }
        write!(self.text, "{}", self.n).unwrap();
        self.n
    }
    a_borrow_in_a_local_lasts_while_other_fields_are_used {
        let (x, y) = (self.total(), self.total());
        let first = &mut self.a[0];
        *first += self.n + x;
        let b = &self.b;
        self.n += y;
        let length = b.len() as i32;
        let c = &self.b;
        self.total() + c[0] + length
    }
    a_map_takes_a_getters_result {
        self.map.insert(self.total(), self.n);
        self.map.remove(&(self.total() + 1));
        self.map.len()
    }
    a_statement_keeps_its_cfg {
        #[cfg(not(test))]
        self.missing(self.n);
        #[cfg(test)]
        self.a.push(self.total());
        self.n
    }
    stringify_sees_the_tokens_as_written { stringify!(Self::LIMIT + self.n) }
}

#[behaviour]
struct Juggler {
    #[wire_pool]
    first: Link<Timer>,
    #[wire_pool]
    second: Link<Timer>,
}

#[methods]
impl Juggler {
    fn swap(&mut self) -> i32 {
        std::mem::swap(&mut self.first, &mut self.second);
        500
    }

    fn start_then_swap(&mut self) {
        self.first().start_timer(self.swap());
    }
}

#[test]
fn a_link_is_read_before_an_argument_changes_it() {
    let (mut sim, juggler, [ann]) = stage::<Juggler, 1>(Options::plain());
    let was_first = sim.read(ann, juggler).first;
    sim.call(ann, juggler, |juggler| juggler.start_then_swap());
    assert_eq!(sim.read(ann, was_first).duration_ms(), 500);
}
