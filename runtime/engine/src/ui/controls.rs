use crate::{Mathf, UnityBehaviour, Url, external};
use sanuki_core::Callback;

/// Anything on a canvas that a player can use.
#[external(name = "UnityEngine.UI.Selectable", extends = UnityBehaviour)]
pub struct Selectable {
    /// Whether it can be used at first.
    #[inspector]
    #[init(true)]
    interactable: bool,
}

#[external]
impl Selectable {
    /// Whether players can use it. Code can change its value either way.
    #[member(property = "interactable")]
    pub fn is_interactable(&self) -> bool {
        self.interactable
    }

    /// Sets that.
    #[member(property = "interactable")]
    pub fn set_interactable(&mut self, interactable: bool) {
        self.interactable = interactable;
    }

    pub(crate) fn notify(&mut self, listeners: Vec<Callback>) {
        for listener in listeners {
            self.invoke(listener);
        }
    }
}

/// A button.
#[external(name = "UnityEngine.UI.Button", extends = Selectable)]
pub struct Button {
    /// Called when a player presses it.
    #[inspector]
    on_click: Vec<Callback>,
}

#[external]
impl Button {
    pub(crate) fn click(&mut self) {
        self.notify(self.on_click.clone());
    }
}

/// A tick box.
#[external(name = "UnityEngine.UI.Toggle", extends = Selectable)]
pub struct Toggle {
    /// Whether it is ticked at first.
    #[inspector]
    is_on: bool,
    /// Called when that changes, whether a player or code changes it.
    #[inspector]
    on_value_changed: Vec<Callback>,
}

#[external]
impl Toggle {
    /// Whether it is ticked.
    #[member(property = "isOn")]
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Sets that, and calls `on_value_changed` if it differs.
    #[member(property = "isOn", reenters)]
    pub fn set_is_on(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_on, is_on) != is_on {
            self.notify(self.on_value_changed.clone());
        }
    }

    /// Sets it, and calls nothing.
    #[member(method = "SetIsOnWithoutNotify")]
    pub fn set_is_on_without_notify(&mut self, is_on: bool) {
        self.is_on = is_on;
    }
}

/// A slider.
#[external(name = "UnityEngine.UI.Slider", extends = Selectable)]
pub struct Slider {
    /// Its least value.
    #[inspector]
    min_value: f32,
    /// Its greatest value.
    #[inspector]
    #[init(1.0)]
    max_value: f32,
    /// Whether it stops at whole numbers only.
    #[inspector]
    whole_numbers: bool,
    /// Its value at first. It is set after its range, since Unity clamps it.
    #[inspector]
    value: f32,
    /// Called when its value changes, whether a player or code changes it.
    #[inspector]
    on_value_changed: Vec<Callback>,
}

#[external]
impl Slider {
    /// Its value.
    #[member(property = "value")]
    pub fn value(&self) -> f32 {
        let value = Mathf::clamp(self.value, self.min_value, self.max_value);
        if self.whole_numbers { value.round_ties_even() } else { value }
    }

    /// Sets that, within its bounds, and calls `on_value_changed` if it differs.
    #[member(property = "value", reenters)]
    pub fn set_value(&mut self, value: f32) {
        let before = self.value();
        self.set_value_without_notify(value);
        if self.value != before {
            self.notify(self.on_value_changed.clone());
        }
    }

    /// Sets it, and calls nothing.
    #[member(method = "SetValueWithoutNotify")]
    pub fn set_value_without_notify(&mut self, value: f32) {
        self.value = value;
        self.value = self.value();
    }

    /// Its least value.
    #[member(property = "minValue")]
    pub fn min_value(&self) -> f32 {
        self.min_value
    }

    /// Its greatest value.
    #[member(property = "maxValue")]
    pub fn max_value(&self) -> f32 {
        self.max_value
    }

    /// Sets that. A value beyond it is brought back, as `set_value` would.
    #[member(property = "maxValue", reenters)]
    pub fn set_max_value(&mut self, max_value: f32) {
        let before = self.value();
        self.max_value = max_value;
        self.set_value_without_notify(before);
        if self.value != before {
            self.notify(self.on_value_changed.clone());
        }
    }
}

/// Unity's own text box.
#[external(name = "UnityEngine.UI.InputField", extends = Selectable)]
pub struct InputField {
    /// What it says at first.
    #[inspector]
    text: String,
    /// Called when the text changes, whether a player or code changes it.
    #[inspector]
    on_value_changed: Vec<Callback>,
    /// Called when a player has finished typing.
    #[inspector]
    on_end_edit: Vec<Callback>,
}

#[external]
impl InputField {
    /// Its text.
    #[member(property = "text")]
    pub fn text(&self) -> String {
        self.text.clone()
    }

    /// Sets that, and calls `on_value_changed` if it differs.
    #[member(property = "text", reenters)]
    pub fn set_text(&mut self, text: String) {
        if std::mem::replace(&mut self.text, text) != self.text {
            self.notify(self.on_value_changed.clone());
        }
    }

    pub(crate) fn type_in(&mut self, text: String) {
        self.set_text(text);
        self.notify(self.on_end_edit.clone());
    }
}

/// TextMeshPro's text box.
#[external(name = "TMPro.TMP_InputField", extends = Selectable)]
pub struct TmpInputField {
    /// What it says at first.
    #[inspector]
    text: String,
    /// Called when the text changes, whether a player or code changes it.
    #[inspector]
    on_value_changed: Vec<Callback>,
    /// Called when a player has finished typing.
    #[inspector]
    on_end_edit: Vec<Callback>,
}

#[external]
impl TmpInputField {
    /// Its text.
    #[member(property = "text")]
    pub fn text(&self) -> String {
        self.text.clone()
    }

    /// Sets that, and calls `on_value_changed` if it differs.
    #[member(property = "text", reenters)]
    pub fn set_text(&mut self, text: String) {
        if std::mem::replace(&mut self.text, text) != self.text {
            self.notify(self.on_value_changed.clone());
        }
    }

    /// Sets it, and calls nothing.
    #[member(method = "SetTextWithoutNotify")]
    pub fn set_text_without_notify(&mut self, text: String) {
        self.text = text;
    }

    pub(crate) fn type_in(&mut self, text: String) {
        self.set_text(text);
        self.notify(self.on_end_edit.clone());
    }
}

/// A box in which a player types a [`Url`].
#[external(name = "VRC.SDK3.Components.VRCUrlInputField", extends = Selectable)]
pub struct UrlInputField {
    /// What it holds at first.
    #[inspector]
    url: Url,
    /// Called when a player has finished typing.
    #[inspector]
    on_end_edit: Vec<Callback>,
}

#[external]
impl UrlInputField {
    /// What it holds.
    #[member(method = "GetUrl")]
    pub fn url(&self) -> Url {
        self.url.clone()
    }

    /// Sets that, and calls nothing.
    #[member(method = "SetUrl")]
    pub fn set_url(&mut self, url: Url) {
        self.url = url;
    }

    pub(crate) fn type_in(&mut self, text: String) {
        self.url = Url::typed(text);
        self.notify(self.on_end_edit.clone());
    }
}
