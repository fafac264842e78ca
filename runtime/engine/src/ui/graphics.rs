use crate::{Color, UnityBehaviour, external};

/// Anything drawn on a canvas.
#[external(name = "UnityEngine.UI.Graphic", extends = UnityBehaviour)]
pub struct Graphic {
    /// Its colour at first.
    #[inspector]
    #[init(Color::WHITE)]
    color: Color,
}

#[external]
impl Graphic {
    /// Its colour.
    #[member(property = "color")]
    pub fn color(&self) -> Color {
        self.color
    }

    /// Sets that.
    #[member(property = "color", recorded)]
    pub fn set_color(&mut self, color: Color) {
        self.color = color;
    }
}

/// Unity's own text.
#[external(name = "UnityEngine.UI.Text", extends = Graphic)]
pub struct Text {
    /// What it says at first.
    #[inspector]
    text: String,
}

#[external]
impl Text {
    /// What it says.
    #[member(property = "text")]
    pub fn text(&self) -> String {
        self.text.clone()
    }

    /// Sets that.
    #[member(property = "text")]
    pub fn set_text(&mut self, text: String) {
        self.text = text;
    }
}

/// Either kind of TextMeshPro text. Link to this, and place one of its subclasses.
#[external(name = "TMPro.TMP_Text", extends = Graphic)]
pub struct TmpText {
    /// What it says at first.
    #[inspector]
    text: String,
}

#[external]
impl TmpText {
    /// What it says.
    #[member(property = "text")]
    pub fn text(&self) -> String {
        self.text.clone()
    }

    /// Sets that.
    #[member(property = "text")]
    pub fn set_text(&mut self, text: String) {
        self.text = text;
    }
}

/// TextMeshPro text on a canvas.
#[external(name = "TMPro.TextMeshProUGUI", extends = TmpText)]
pub struct TextMeshProUGUI;

/// TextMeshPro text in the world.
#[external(name = "TMPro.TextMeshPro", extends = TmpText)]
pub struct TextMeshPro;

/// A picture on a canvas.
#[external(name = "UnityEngine.UI.Image", extends = Graphic)]
pub struct Image {
    /// How much of it is drawn at first, from 0 to 1.
    #[inspector]
    #[init(1.0)]
    fill_amount: f32,
}

#[external]
impl Image {
    /// How much of it is drawn, from 0 to 1.
    #[member(property = "fillAmount")]
    pub fn fill_amount(&self) -> f32 {
        self.fill_amount
    }

    /// Sets that.
    #[member(property = "fillAmount", recorded)]
    pub fn set_fill_amount(&mut self, fill_amount: f32) {
        self.fill_amount = fill_amount.clamp(0.0, 1.0);
    }
}
