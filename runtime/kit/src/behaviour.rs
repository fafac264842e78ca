use crate::prelude::*;
use crate::{LogLevel, Root, numeric_player_id};

/// The base of every behaviour: construction, local events, logging and player IDs.
#[doc(alias = "TsvrcBehaviour")]
#[behaviour(extends = UdonBehaviour, sync = none)]
pub struct Behaviour {
    constructed: bool,
    root: Option<Link<Root>>,
    subscriptions: Vec<Subscription>,
}

#[derive(Clone, Copy)]
struct Subscription {
    event: &'static str,
    listener: Callback,
}

#[methods]
impl Behaviour {
    /// Constructs the behaviour, which runs its `ts_start`. Only the first call does anything.
    ///
    /// The root does this for pool slots and for what `world.toml` lists. For a behaviour placed with
    /// `construct = false`, its holder passes on its own root: `self.timer().ts_construct(self.ts())`.
    #[doc(alias = "TsConstruct")]
    pub fn ts_construct(&mut self, root: Option<Link<Root>>) {
        self.ts_offer_root(root);
        self.ts_construct_as_offered();
    }

    /// Constructs the behaviour with the root of `parent`.
    pub fn ts_construct_under(&mut self, parent: Link<Behaviour>) {
        if !self.constructed {
            self.ts_construct(self.at(parent).ts());
        }
    }

    pub(crate) fn ts_offer_root(&mut self, root: Option<Link<Root>>) {
        if !self.constructed {
            self.root = root;
        }
    }

    pub(crate) fn ts_construct_as_offered(&mut self) {
        if !self.constructed {
            self.constructed = true;
            self.ts_start();
        }
    }

    /// Runs once, on construction. The behaviour's `#[wire_pool]` slots are constructed by then.
    ///
    /// It runs on every client, and on a joiner before synced fields have arrived.
    #[doc(alias = "TsStart")]
    #[hook]
    fn ts_start(&mut self) {}

    /// Whether it has been constructed.
    pub fn is_constructed(&self) -> bool {
        self.constructed
    }

    /// The root that it was constructed with.
    #[doc(alias = "_ts")]
    pub fn ts(&self) -> Option<Link<Root>> {
        self.root
    }

    /// The `T` on the global object with this name.
    pub fn global<T: Class>(&self, name: &str) -> Option<Link<T>> {
        let object = self.at(self.root?).global_object(name)?;
        self.at(object).get_component()
    }

    /// Has the root make a copy from one of its factories. See [`Root`]'s `create`.
    pub fn ts_create(
        &mut self,
        factory: &str,
        parent: Option<Link<Transform>>,
    ) -> Link<GameObject> {
        let root = self
            .root
            .expect("only a behaviour that was constructed with a root can use its factories");
        // Checked here, so that the fault halts this behaviour and not the root.
        assert!(self.at(root).has_factory(factory), "there is no factory `{factory}` in the world");
        self.at(root).create(factory, parent)
    }

    /// Destroys the behaviour's object at the end of the frame, on this client.
    #[doc(alias = "TsDestroy")]
    #[hook]
    pub fn ts_destroy(&mut self) {
        self.destroy(self.game_object());
    }

    /// Whether this client believes that it owns the behaviour's object.
    #[doc(alias = "IsOwner")]
    pub fn is_owner(&self) -> bool {
        self.owns(self.game_object())
    }

    /// Claims the behaviour's object. The claim holds here at once; a rival's may still prevail.
    #[doc(alias = "SetOwner")]
    #[track_caller]
    pub fn take_ownership(&mut self) {
        self.set_owner(self.local_player(), self.game_object());
    }

    pub(crate) fn ts_subscribe(&mut self, event: &'static str, listener: Callback) {
        self.subscriptions.push(Subscription { event, listener });
    }

    pub(crate) fn ts_emit(&mut self, event: &'static str) {
        // The range is fixed first, so a subscription made meanwhile waits for the next emit.
        for index in 0..self.subscriptions.len() {
            let subscription = self.subscriptions[index];
            if subscription.event == event {
                self.invoke(subscription.listener);
            }
        }
    }

    /// Logs a line, tagged with the behaviour's class.
    #[doc(alias = "LogInfo")]
    pub fn log_info(&self, message: String) {
        self.log_at(LogLevel::Info, &message);
    }

    /// Logs a warning.
    #[doc(alias = "LogWarning")]
    pub fn log_warning(&self, message: String) {
        self.log_at(LogLevel::Warning, &message);
    }

    /// Logs an error. It is not a fault.
    #[doc(alias = "LogError")]
    pub fn log_error(&self, message: String) {
        self.log_at(LogLevel::Error, &message);
    }

    /// The name of the behaviour's class.
    pub fn type_name(&self) -> String {
        let full = self.full_type_name();
        full.rsplit_once('.').map_or(full.as_str(), |(_, name)| name).to_string()
    }

    fn log_at(&self, level: LogLevel, message: &str) {
        let tag = self.type_name();
        match self.root.and_then(|root| self.at(root).logger()) {
            Some(logger) => self.at(logger).write(level, &tag, message, self.is_ts_internal()),
            None => self.ts_print(level, "", &tag, message),
        }
    }

    pub(crate) fn ts_print(&self, level: LogLevel, prefix: &str, tag: &str, message: &str) {
        let line = if prefix.is_empty() {
            format!("[TsVRC] [{tag}] {message}")
        } else {
            format!("[TsVRC] [{prefix}] [{tag}] {message}")
        };
        match level {
            LogLevel::Info => self.debug_log(line),
            LogLevel::Warning => self.debug_log_warning(line),
            LogLevel::Error => self.debug_log_error(line),
        }
    }

    /// Whether the logger counts this behaviour's lines as the builtins' and not as the world's.
    #[doc(alias = "IsTsvrcInternal")]
    #[hook]
    fn is_ts_internal(&self) -> bool {
        false
    }

    /// A player's ID string: their name, `#` and their number, as in `Ann#3`. Unlike a handle, it
    /// can be synced and outlives the player.
    #[doc(alias = "GetPlayerID")]
    pub fn player_id(&self, player: Player) -> String {
        format!("{}#{}", self.at(player).display_name(), self.at(player).id())
    }

    /// The local player's ID string.
    pub fn local_player_id(&self) -> String {
        self.player_id(self.local_player())
    }

    /// The ID strings of everyone present, suspended or not.
    #[doc(alias = "GetAllPlayerIDs")]
    pub fn all_player_ids(&self) -> Vec<String> {
        self.to_player_ids(&self.players())
    }

    /// The ID strings of these players, in order.
    #[doc(alias = "ToPlayerIDs")]
    pub fn to_player_ids(&self, players: &[Player]) -> Vec<String> {
        players.iter().map(|&player| self.player_id(player)).collect()
    }

    /// The player present whose whole ID string this is.
    #[doc(alias = "FindPlayerByID")]
    pub fn find_player_by_id(&self, id: &str) -> Option<Player> {
        self.player_by_id(numeric_player_id(id)).filter(|&player| self.player_id(player) == id)
    }

    /// The players with these ID strings, in order, leaving out those who are not present.
    #[doc(alias = "ToPlayerApis")]
    pub fn to_players(&self, ids: &[String]) -> Vec<Player> {
        ids.iter().filter_map(|id| self.find_player_by_id(id)).collect()
    }
}
