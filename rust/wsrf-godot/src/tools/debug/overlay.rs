//! Draws the markers over the running game.

use std::f32::consts::TAU;

use godot::builtin::RealConv;
use godot::classes::control::MouseFilter;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{CanvasLayer, Control, ICanvasLayer};
use godot::prelude::*;
use wsrf_core::Mode;

use super::markers::{self, Marker};

const ABOVE_THE_GAME: i32 = 100;
const RADIUS: f32 = 6.0;
const FONT_SIZE: i32 = 13;
/// More names than this cannot be read, and cost frames.
const MOST_NAMES: usize = 100;
const RIM: Color = Color::from_rgba(0.0, 0.0, 0.0, 0.8);

/// Marks each actor on the screen of a running game, in 3D and in 2D.
///
/// A dot is a loaded actor: green if it is Resettable, blue if Persistent, orange if OneShot, purple if it resets until it is destroyed. A broken ring is a ghost: the place where a destroyed actor will return.
///
/// Add one anywhere in the tree, and switch it with [member CanvasLayer.visible]. It costs nothing while hidden.
#[derive(GodotClass)]
#[class(base = CanvasLayer)]
pub struct WsrfDebugOverlay {
    /// Writes each actor's name beside its marker, unless more than 100 are on the screen.
    #[export]
    show_names: bool,
    /// Explains the colours in the bottom right corner.
    #[export]
    show_legend: bool,
    canvas: Option<Gd<Control>>,
    base: Base<CanvasLayer>,
}

#[godot_api]
impl ICanvasLayer for WsrfDebugOverlay {
    fn init(base: Base<CanvasLayer>) -> Self {
        Self { show_names: true, show_legend: true, canvas: None, base }
    }

    fn ready(&mut self) {
        if self.canvas.is_some() {
            return;
        }
        let mut canvas = Control::new_alloc();
        canvas.set_mouse_filter(MouseFilter::IGNORE);
        canvas.signals().draw().connect_other(&*self, Self::draw);
        self.canvas = Some(canvas.clone());
        let mut layer = self.base_mut();
        if layer.get_layer() == 1 {
            layer.set_layer(ABOVE_THE_GAME);
        }
        layer.set_process_mode(ProcessMode::ALWAYS);
        layer.add_child_ex(&canvas).internal(InternalMode::BACK).done();
    }

    fn process(&mut self, _delta: f64) {
        if let Some(canvas) = self.canvas.as_mut().filter(|it| it.is_visible_in_tree()) {
            canvas.queue_redraw();
        }
    }
}

impl WsrfDebugOverlay {
    fn draw(&mut self) {
        let Some(mut canvas) = self.canvas.clone() else {
            return;
        };
        let Some(viewport) = canvas.get_viewport() else {
            return;
        };
        let markers = markers::on_screen(&viewport);
        let is_named = self.show_names && markers.len() <= MOST_NAMES;
        for marker in &markers {
            draw_marker(&mut canvas, marker, is_named);
        }
        if self.show_legend {
            for marker in legend(viewport.get_visible_rect().end()) {
                draw_marker(&mut canvas, &marker, true);
            }
        }
    }
}

fn legend(corner: Vector2) -> impl Iterator<Item = Marker> {
    let rows = [
        ("Will return here", Mode::Resettable, true),
        ("Until destroyed", Mode::UntilDestroyed, false),
        ("OneShot", Mode::OneShot, false),
        ("Persistent", Mode::Persistent, false),
        ("Resettable", Mode::Resettable, false),
    ];
    (1u8..).zip(rows).map(move |(row, (name, mode, is_ghost))| Marker {
        at: corner - Vector2::new(135.0, 22.0 * real::from(row)),
        name: name.into(),
        mode,
        is_ghost,
    })
}

fn draw_marker(canvas: &mut Gd<Control>, marker: &Marker, is_named: bool) {
    let color = match marker.mode {
        Mode::Resettable => Color::from_rgb(0.3, 0.9, 0.4),
        Mode::UntilDestroyed => Color::from_rgb(0.85, 0.5, 1.0),
        Mode::Persistent => Color::from_rgb(0.3, 0.6, 1.0),
        Mode::OneShot => Color::from_rgb(1.0, 0.6, 0.1),
    };
    if marker.is_ghost {
        for dash in 0..4u8 {
            let start = f32::from(dash) * TAU / 4.0;
            for (paint, width) in [(RIM, 5.0), (color, 2.5)] {
                let arc =
                    canvas.draw_arc_ex(marker.at, RADIUS + 2.0, start, start + 1.05, 5, paint);
                arc.width(width).done();
            }
        }
    } else {
        canvas.draw_circle(marker.at, RADIUS + 1.5, RIM);
        canvas.draw_circle(marker.at, RADIUS, color);
    }
    if is_named && let Some(font) = canvas.get_theme_default_font() {
        let at = marker.at + Vector2::new(real::from_f32(RADIUS) + 8.0, 5.0);
        let outline = canvas.draw_string_outline_ex(&font, at, &marker.name);
        outline.font_size(FONT_SIZE).size(5).modulate(RIM).done();
        let text = canvas.draw_string_ex(&font, at, &marker.name);
        text.font_size(FONT_SIZE).modulate(color).done();
    }
}
