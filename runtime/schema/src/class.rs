use crate::{Interpolation, Kind, SyncMode, TransSync, Type};
use std::{collections::BTreeSet, iter, ops::Index};

/// A class's position in a [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub usize);

/// What the instances of a class are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    /// Components that run Rust methods, declared with `#[behaviour]`.
    Behaviour,
    /// Components of the engine or of a third party.
    Component,
    /// A view that every scene object has, such as `GameObject`.
    Object,
    /// Things outside the scene, such as players.
    Handle,
}

impl ClassKind {
    /// Whether instances are placed on objects.
    pub const fn is_component(self) -> bool {
        matches!(self, Self::Behaviour | Self::Component)
    }
}

/// What fills a field before the world starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its initial value.
    Code,
    /// The world description.
    Inspector,
    /// A pool slot of its own.
    Pool,
}

/// A field that is synced, sent by TSMP, set in the inspector or wired.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldTable {
    /// The field's name.
    pub name: String,
    /// The field's type.
    pub ty: Type,
    /// What fills it.
    pub source: Source,
    /// Whether snapshots carry it.
    pub synced: bool,
    /// How receivers smooth it.
    pub interpolation: Option<Interpolation>,
    /// Present if TSMP carries it.
    pub trans_sync: Option<TransSync>,
}

/// The network side of a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callable {
    /// Calls a second.
    pub rate: u8,
    /// The parameters' types.
    pub params: Vec<Type>,
}

/// An entry in a dispatch table: a method that events can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodTable {
    /// The method's name.
    pub name: String,
    /// Present if other players may call it.
    pub callable: Option<Callable>,
    /// Its name in C#, if it stands in for a method there that can be called by name.
    pub event_name: Option<String>,
    /// Its name on the wire, if TSMP may call it.
    pub trans_rpc: Option<String>,
}

impl MethodTable {
    /// Whether it can be called with no arguments.
    pub fn is_handler(&self) -> bool {
        self.callable.as_ref().is_none_or(|callable| callable.params.is_empty())
    }
}

/// What one class declares, leaving out what it inherits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassTable {
    /// The struct's name.
    pub name: String,
    /// The module that declares it, starting with the crate.
    pub module: String,
    /// Its full name in C#, if it states one.
    pub csharp_name: Option<String>,
    /// What its instances are.
    pub kind: ClassKind,
    /// Whether it is a stand-in for something that exists in Udon already.
    pub is_external: bool,
    /// The class that it extends.
    pub base: Option<ClassId>,
    /// How it shares its state.
    pub sync: SyncMode,
    /// Whether `#[wire_pool]` may ask for it.
    pub pooled: bool,
    /// Its marked fields, as declared.
    pub fields: Vec<FieldTable>,
    /// Its dispatch table.
    pub methods: Vec<MethodTable>,
    /// The hooks that it overrides.
    pub overrides: Vec<String>,
}

impl ClassTable {
    /// The class's full path.
    pub fn path(&self) -> String {
        format!("{}::{}", self.module, self.name)
    }

    /// The name that TSMP hashes its fields under.
    pub fn hashed_name(&self) -> &str {
        self.csharp_name.as_ref().unwrap_or(&self.name)
    }

    /// Whether the class ships with sanuki.
    pub fn is_shipped(&self) -> bool {
        matches!(
            self.module.split("::").next(),
            Some("sanuki_engine" | "sanuki_kit" | "sanuki_tsmp")
        )
    }
}

/// Every class of a world and its dependencies. No class may be its own ancestor.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// The classes, indexed by [`ClassId`].
    pub classes: Vec<ClassTable>,
}

impl Index<ClassId> for Schema {
    type Output = ClassTable;

    fn index(&self, class: ClassId) -> &ClassTable {
        &self.classes[class.0]
    }
}

impl Schema {
    /// Every class with its id.
    pub fn iter(&self) -> impl Iterator<Item = (ClassId, &ClassTable)> {
        self.classes.iter().enumerate().map(|(index, table)| (ClassId(index), table))
    }

    /// `class`, then its base, and so on up.
    pub fn ancestry(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        iter::successors(Some(class), |&class| self[class].base)
    }

    /// The ancestors of `class` from the top down, ending with `class`.
    pub fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let mut lineage: Vec<ClassId> = self.ancestry(class).collect();
        lineage.reverse();
        lineage
    }

    /// Whether `class` is `ancestor` or descends from it.
    pub fn extends(&self, class: ClassId, ancestor: ClassId) -> bool {
        self.ancestry(class).any(|class| class == ancestor)
    }

    /// The shipped class with this name.
    pub fn shipped(&self, name: &str) -> Option<ClassId> {
        self.iter().find(|(_, table)| table.name == name && table.is_shipped()).map(|(id, _)| id)
    }

    /// One line for each fact in the tables. Two schemas agree if their facts do.
    pub fn facts(&self) -> BTreeSet<String> {
        let spell = |ty: &Type| match &ty.kind {
            Kind::Enum(table) => format!("{} of {}", ty.spelling(self), table.variants.join(" | ")),
            _ => ty.spelling(self),
        };
        let mut facts = BTreeSet::new();
        for table in &self.classes {
            let path = table.path();
            let ClassTable { kind, sync, pooled, csharp_name, is_external, .. } = table;
            let base = table.base.map_or("nothing".into(), |base| self[base].path());
            facts.insert(format!(
                "{path}: {kind:?} extending {base}, sync {}, pooled {pooled}, in C# {csharp_name:?}, external {is_external}",
                sync.name()
            ));
            for (index, field) in table.fields.iter().enumerate() {
                let FieldTable { name, ty, source, synced, interpolation, trans_sync } = field;
                facts.insert(format!(
                    "{path}: field {index} is {name}: {}, from {source:?}, synced {synced}, interpolation {interpolation:?}, TSMP {trans_sync:?}",
                    spell(ty)
                ));
            }
            for (index, MethodTable { name, callable, event_name, trans_rpc }) in
                table.methods.iter().enumerate()
            {
                let network =
                    callable.as_ref().map_or(String::new(), |Callable { rate, params }| {
                        let params: Vec<String> = params.iter().map(spell).collect();
                        format!("({}) at {rate} a second", params.join(", "))
                    });
                facts.insert(format!(
                    "{path}: method {index} is {name}{network}, in C# {event_name:?}, TSMP {trans_rpc:?}"
                ));
            }
            facts.extend(table.overrides.iter().map(|hook| format!("{path}: overrides {hook}")));
        }
        facts
    }
}
