//! The names that C#, Unity and Udon have taken.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal default delegate do double \
    else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long \
    namespace new null object operator out override params private protected public readonly ref return sbyte sealed short sizeof \
    stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while";

/// Members that every behaviour has in C#, beside those that the engine declares.
const INHERITED: &str = "BroadcastMessage CancelInvoke CompareTag Destroy DestroyImmediate DontDestroyOnLoad Equals Finalize FindObjectOfType \
    FindObjectsOfType GetComponentsInParent GetHashCode GetInstanceID GetType GetUdonTypeID Instantiate Invoke InvokeRepeating IsInvoking \
    MemberwiseClone ReferenceEquals SendCustomEventDelayedFrames SendCustomEventDelayedSeconds SendCustomNetworkEvent SendMessage \
    SendMessageUpwards StartCoroutine StopAllCoroutines StopCoroutine ToString TryGetComponent VRCInstantiate animation audio camera \
    collider destroyCancellationToken hideFlags light nameof networkView particleSystem print renderer rigidbody runInEditMode tag \
    useGUILayout _udonSharpBackingUdonBehaviour serializationData";

/// Unity calls a method with one of these names, or with a name in one of these families, though no
/// base class declares it.
const MESSAGES: &str =
    "Awake FixedUpdate LateUpdate OnDestroy OnDisable OnEnable OnGUI OnValidate Reset Start Update";
const MESSAGE_FAMILIES: &str = "OnAnimator OnApplication OnAudioFilter OnBecameInvisible OnBecameVisible OnCollision OnControllerColliderHit \
    OnDrawGizmos OnJointBreak OnMouse OnParticle OnPostRender OnPreCull OnPreRender OnRender OnTransform OnTrigger OnWillRender";

/// Udon's own events. Whole families are kept clear, since the SDK adds to them.
const EVENT_FAMILIES: &str = "InputDrop InputGrab InputJump InputLook InputMove InputUse Midi OnAsyncGpu OnAvatar OnContact OnDrone OnImageLoad \
    OnInputMethod OnLanguage OnList OnMasterTransferred OnOwnership OnPersistence OnPhysBone OnPickup OnPlayerCollision OnPlayerData \
    OnPlayerObject OnPlayerParticle OnPlayerRespawn OnPlayerRestored OnPlayerTrigger OnProduct OnPurchase OnScreen OnSpawn OnStation \
    OnStringLoad OnVRC OnVrc OnVariableChange OnVideo";

/// The namespaces that the package's code starts from. A type or a package so named would hide one.
pub(crate) const NAMESPACES: [&str; 9] = [
    "Editor",
    "K13A",
    "System",
    "TMPro",
    "UdonSharp",
    "UdonSharpEditor",
    "UnityEditor",
    "UnityEngine",
    "VRC",
];

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

fn is_in_family(families: &str, name: &str) -> bool {
    families.split(' ').any(|family| name.starts_with(family))
}

/// Whether an event is one that a class defines afresh, and does not override.
pub(crate) fn is_unity_message(name: &str) -> bool {
    is_listed(MESSAGES, name)
        || (is_in_family(MESSAGE_FAMILIES, name) && name != "OnControllerColliderHitPlayer")
}

pub(super) fn reserved_members() -> impl Iterator<Item = &'static str> {
    [KEYWORDS, INHERITED, MESSAGES].into_iter().flat_map(|list| list.split(' '))
}

pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.split(' ').chain(["nameof", "var"])
}

/// Whether a method of this name would be taken for an event, now or in a later SDK.
pub(super) fn looks_like_event(name: &str) -> bool {
    name.starts_with(['O', 'I', 'M'])
        && (is_in_family(MESSAGE_FAMILIES, name) || is_in_family(EVENT_FAMILIES, name))
}

pub(crate) fn is_identifier(name: &str) -> bool {
    let starts_well = name.starts_with(|symbol: char| symbol.is_alphabetic() || symbol == '_');
    starts_well && name.chars().all(is_part_of_name) && !is_listed(KEYWORDS, name)
}

/// C# reads its source in UTF-16 units, so a name cannot have a character that takes two.
fn is_part_of_name(symbol: char) -> bool {
    (symbol.is_alphanumeric() || symbol == '_')
        && symbol.len_utf16() == 1
        && (symbol.is_ascii() || !symbol.is_numeric())
}

/// A name as C# can spell it, unless it is a keyword.
pub(super) fn spellable(name: &str, fallback: &str) -> String {
    let name: String = name
        .chars()
        .flat_map(|symbol| {
            if is_part_of_name(symbol) {
                vec![symbol]
            } else {
                format!("U{:X}", u32::from(symbol)).chars().collect()
            }
        })
        .collect();
    if name.starts_with(|symbol: char| !symbol.is_ascii_digit()) {
        name
    } else {
        fallback.to_owned() + &name
    }
}

pub(crate) fn upper(name: &str) -> String {
    spellable(&name.to_upper_camel_case(), "Item")
}

pub(super) fn lower(name: &str) -> String {
    spellable(&name.to_lower_camel_case(), "item")
}

/// The first of `wanted`, or else the last of them with a number, that `is_free`.
pub(super) fn first_free(wanted: &[String], is_free: impl Fn(&str) -> bool) -> String {
    let stem = wanted.last().map_or("", String::as_str);
    let separator = if stem.ends_with(|symbol: char| symbol.is_ascii_digit()) { "_" } else { "" };
    let mut candidates =
        wanted.iter().cloned().chain((2..).map(|number| format!("{stem}{separator}{number}")));
    candidates.find(|name| is_free(name)).unwrap_or_default()
}
