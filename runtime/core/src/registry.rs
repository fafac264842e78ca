//! The classes linked into this program, with the tables that the macros generated for them.

use crate::class::State;
use crate::method::{Assemble, MethodId};
use crate::shadow::MutSelf;
use crate::{Callable, Class};
use sanuki_schema::{self as tables, ClassId, ClassTable, FieldTable, MethodTable, Schema};
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

type Dispatch = fn(MutSelf<'_>, u16, &dyn Any);

/// A function pointer whose type is known to the hook's shim and to its overrides.
type Hook = Arc<dyn Any + Send + Sync>;

/// What each class submits at link time.
pub struct Registration {
    module: &'static str,
    name: &'static str,
    id: TypeId,
    levels: u8,
    declare: fn(&ClassIds, &[Level]) -> (ClassTable, Level),
}

inventory::collect!(Registration);

impl Registration {
    /// The registration of `C`.
    pub const fn of<C: Class>() -> Self {
        Self {
            module: C::MODULE,
            name: C::NAME,
            id: TypeId::of::<C>(),
            levels: C::LEVELS,
            declare: declare::<C>,
        }
    }
}

/// The id of each class.
pub struct ClassIds(HashMap<TypeId, ClassId>);

impl ClassIds {
    pub(crate) fn of<C: Class>(&self) -> ClassId {
        self.0[&TypeId::of::<C>()]
    }
}

/// The code of one class.
#[derive(Clone)]
struct Level {
    class: TypeId,
    new_state: fn() -> Box<dyn State>,
    dispatch: Dispatch,
    /// Every hook as this class sees it, by the level that declares it.
    hooks: Vec<Vec<Hook>>,
    /// The change callback of each marked field.
    on_change: Vec<Option<MethodId>>,
    callables: Vec<(MethodId, Assemble)>,
}

/// Collects what a `#[methods]` block declares.
pub struct Declaration<'a> {
    classes: &'a ClassIds,
    methods: Vec<MethodTable>,
    overrides: Vec<String>,
    level: Level,
}

impl Declaration<'_> {
    /// Sets the function that calls the methods declared next, by their position.
    pub fn dispatch(&mut self, dispatch: Dispatch) {
        self.level.dispatch = dispatch;
    }

    /// Declares a method that takes nothing.
    pub fn handler(&mut self, name: &str, event_name: Option<&str>, trans_rpc: Option<&str>) {
        self.methods.push(MethodTable {
            name: name.to_owned(),
            callable: None,
            event_name: event_name.map(String::from),
            trans_rpc: trans_rpc.map(String::from),
        });
    }

    /// Declares a network callable.
    pub fn callable<C, A>(&mut self, name: &str, method: Callable<C, A>, rate: u8) {
        self.level.callables.push((method.id, method.assemble));
        let callable = tables::Callable { rate, params: (method.types)(self.classes) };
        self.methods.push(MethodTable {
            name: name.to_owned(),
            callable: Some(callable),
            event_name: None,
            trans_rpc: None,
        });
    }

    /// Declares a hook with its default body.
    pub fn hook<F: Any + Send + Sync>(&mut self, body: F) {
        self.level.hooks.last_mut().expect("a class has its own level").push(Arc::new(body));
    }

    /// The base's hooks, as a shadow with one method to replace each. Method lookup thereby finds
    /// the ancestor that declares a hook, and checks the override's signature.
    pub fn overrides<C: Class>(&mut self, names: &[&str]) -> <C::Base as Class>::Shadow<Hooks<'_>> {
        self.overrides = names.iter().map(|&name| name.to_owned()).collect();
        C::Base::shadow(Hooks(&mut self.level.hooks))
    }
}

/// The hook table of a class under construction.
pub struct Hooks<'a>(&'a mut [Vec<Hook>]);

impl Hooks<'_> {
    #[doc(hidden)]
    pub fn __replace<C: Class, F: Any + Send + Sync>(&mut self, index: usize, body: F) {
        self.0[usize::from(C::LEVELS - 1)][index] = Arc::new(body);
    }
}

fn declare<C: Class>(classes: &ClassIds, levels: &[Level]) -> (ClassTable, Level) {
    let base = (C::LEVELS > 1).then(|| classes.of::<C::Base>());
    let mut hooks = base.map(|base| levels[base.0].hooks.clone()).unwrap_or_default();
    hooks.push(Vec::new());

    let mut state = C::default();
    let (fields, on_change) = (0..)
        .map_while(|index| {
            Class::field(&mut state, index).map(|field| (field.table(classes), field.on_change))
        })
        .unzip();

    let level = Level {
        class: TypeId::of::<C>(),
        new_state: || Box::new(C::default()),
        dispatch: |_, _, _| {},
        hooks,
        on_change,
        callables: Vec::new(),
    };
    let mut declaration =
        Declaration { classes, methods: Vec::new(), overrides: Vec::new(), level };
    C::declare(&mut declaration);
    let Declaration { methods, overrides, level, .. } = declaration;
    let (name, module) = (C::NAME.to_owned(), C::MODULE.to_owned());
    (
        ClassTable {
            name,
            module,
            csharp_name: C::CSHARP_NAME.map(String::from),
            kind: C::KIND,
            is_external: C::IS_EXTERNAL,
            base,
            sync: C::SYNC,
            pooled: C::POOLED,
            fields,
            methods,
            overrides,
        },
        level,
    )
}

/// A synced field of a class or of one of its ancestors.
pub struct SyncedField {
    pub(crate) level: u8,
    pub(crate) index: usize,
    /// What the field is.
    pub table: FieldTable,
    /// What to call when a snapshot changes it.
    pub on_change: Option<MethodId>,
}

/// A class with all that it inherits.
pub struct ClassInfo {
    id: ClassId,
    lineage: Vec<(ClassId, Level)>,
    synced: Vec<SyncedField>,
}

impl ClassInfo {
    /// The class's id in [`schema`].
    pub fn id(&self) -> ClassId {
        self.id
    }

    /// What the class itself declares.
    pub fn table(&self) -> &'static ClassTable {
        &schema()[self.id]
    }

    /// Whether the class is `C` or descends from it.
    pub fn extends<C: Class>(&self) -> bool {
        self.lineage
            .get(usize::from(C::LEVELS - 1))
            .is_some_and(|(_, level)| level.class == TypeId::of::<C>())
    }

    /// The class's synced fields, the base's first.
    pub fn synced_fields(&self) -> &[SyncedField] {
        &self.synced
    }

    /// The table entry of one of the class's methods.
    pub fn method(&self, method: MethodId) -> &'static MethodTable {
        &schema()[self.lineage[usize::from(method.level)].0].methods[usize::from(method.index)]
    }

    /// The class's network callables, the base's first.
    pub fn callables(&self) -> impl Iterator<Item = MethodId> {
        self.lineage.iter().flat_map(|(_, level)| &level.callables).map(|(method, _)| *method)
    }

    pub(crate) fn assembler(&self, method: MethodId) -> Option<Assemble> {
        let callables = &self.lineage[usize::from(method.level)].1.callables;
        callables.iter().find(|(own, _)| *own == method).map(|(_, assemble)| *assemble)
    }

    /// The stand-in for the C# method with this name, if it takes nothing and is not the engine's.
    pub fn event_named(&self, name: &str) -> Option<MethodId> {
        self.find_method(|class, method| {
            !class.module.starts_with("sanuki_engine") && method.event_name.as_deref() == Some(name)
        })
    }

    /// The `#[trans_rpc]` method with this name on the wire.
    pub fn trans_rpc_named(&self, name: &str) -> Option<MethodId> {
        self.find_method(|_, method| method.trans_rpc.as_deref() == Some(name))
    }

    /// A class's own come before its base's.
    fn find_method(
        &self,
        is_wanted: impl Fn(&ClassTable, &MethodTable) -> bool,
    ) -> Option<MethodId> {
        self.lineage.iter().enumerate().rev().find_map(|(level, (id, _))| {
            let class = &schema()[*id];
            let index = class.methods.iter().position(|method| is_wanted(class, method))?;
            Some(MethodId { level: level as u8, index: index as u16 })
        })
    }

    /// The level, the position and the table entry of each inspector field.
    pub(crate) fn inspector_fields(
        &self,
    ) -> impl Iterator<Item = (u8, usize, &'static FieldTable)> {
        (0..).zip(&self.lineage).flat_map(|(level, (id, _))| {
            let fields = schema()[*id].fields.iter().enumerate();
            fields
                .filter(|(_, table)| table.source == tables::Source::Inspector)
                .map(move |(index, table)| (level, index, table))
        })
    }

    /// Whether the class or an ancestor overrides the hook with this name.
    pub fn overrides(&self, hook: &str) -> bool {
        self.lineage.iter().any(|(id, _)| schema()[*id].overrides.iter().any(|name| name == hook))
    }

    pub(crate) fn new_states(&self) -> impl Iterator<Item = Box<dyn State>> {
        self.lineage.iter().map(|(_, level)| (level.new_state)())
    }

    #[inline]
    pub(crate) fn dispatch(&self, method: MethodId) -> Dispatch {
        self.lineage[usize::from(method.level)].1.dispatch
    }

    /// Hook `index` of level `declarer`, as seen from `levels` levels down.
    #[inline]
    pub(crate) fn hook(&self, levels: u8, declarer: u8, index: usize) -> &dyn Any {
        let seen_from = usize::from(levels).min(self.lineage.len()) - 1;
        &*self.lineage[seen_from].1.hooks[usize::from(declarer)][index]
    }
}

struct Registry {
    ids: ClassIds,
    schema: Schema,
    classes: Vec<ClassInfo>,
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    // The linker's order is arbitrary. This one is fixed, and puts bases first.
    let mut registrations: Vec<&Registration> = inventory::iter::<Registration>().collect();
    registrations.sort_by_key(|class| (class.levels, class.module, class.name));
    let ids = ClassIds(
        registrations.iter().enumerate().map(|(index, class)| (class.id, ClassId(index))).collect(),
    );

    let mut schema = Schema::default();
    let mut levels = Vec::new();
    for registration in registrations {
        let (table, level) = (registration.declare)(&ids, &levels);
        schema.classes.push(table);
        levels.push(level);
    }
    let classes = schema.iter().map(|(id, _)| assemble(&schema, &levels, id)).collect();
    Registry { ids, schema, classes }
});

fn assemble(schema: &Schema, levels: &[Level], id: ClassId) -> ClassInfo {
    let lineage: Vec<(ClassId, Level)> =
        schema.lineage(id).into_iter().map(|id| (id, levels[id.0].clone())).collect();
    let mut synced = Vec::new();
    for (level, (id, code)) in (0..).zip(&lineage) {
        for (index, table) in
            schema[*id].fields.iter().enumerate().filter(|(_, table)| table.synced)
        {
            synced.push(SyncedField {
                level,
                index,
                table: table.clone(),
                on_change: code.on_change[index],
            });
        }
    }
    ClassInfo { id, lineage, synced }
}

/// The tables of every class linked into this program.
pub fn schema() -> &'static Schema {
    &REGISTRY.schema
}

pub(crate) fn class_id<C: Class>() -> ClassId {
    REGISTRY.ids.of::<C>()
}

pub(crate) fn class_info(class: ClassId) -> &'static ClassInfo {
    &REGISTRY.classes[class.0]
}

pub(crate) fn id_of(class: TypeId) -> ClassId {
    REGISTRY.ids.0[&class]
}
