//! A save's picture, to and from PNG.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

/// The longest side of a stored thumbnail, in pixels. A larger one is scaled down.
const MAX_SIDE: i32 = 2048;

/// A copy of an image's data, which another thread can take.
pub struct Pixels {
    size: Vector2i,
    has_mipmaps: bool,
    format: Format,
    data: Vec<u8>,
}

impl Pixels {
    /// Returns `None` for an empty image.
    pub fn of(image: &Gd<Image>) -> Option<Self> {
        (!image.is_empty()).then(|| Self {
            size: image.get_size(),
            has_mipmaps: image.has_mipmaps(),
            format: image.get_format(),
            data: image.get_data().to_vec(),
        })
    }

    /// Any thread may call this, because no other one knows the image that it makes.
    pub fn into_png(self) -> Option<Vec<u8>> {
        let Self { size, has_mipmaps, format, data } = self;
        let mut image = Image::create_from_data(size.x, size.y, has_mipmaps, format, &data.into())?;
        if image.is_compressed() {
            image.decompress();
        }
        let longest = size.x.max(size.y);
        if longest > MAX_SIDE {
            let scaled = |side| (i64::from(side) * i64::from(MAX_SIDE) / i64::from(longest)).max(1);
            image.resize(scaled(size.x) as i32, scaled(size.y) as i32);
        }
        Some(image.save_png_to_buffer().to_vec())
    }
}

/// Returns `None` if there is no picture, or if it claims a size that WSRF never writes.
pub fn decode(png: &[u8]) -> Option<Gd<Image>> {
    // A PNG file starts with its signature and its IHDR chunk, which has the width and the height.
    let (start, sides) = png.get(..24)?.split_at(16);
    let fits = |side: &[u8; 4]| (1..=MAX_SIDE).contains(&i32::from_be_bytes(*side));
    if start != b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" || !sides.as_chunks().0.iter().all(fits) {
        return None;
    }
    let mut image = Image::new_gd();
    (image.load_png_from_buffer(&png.into()) == godot::global::Error::OK).then_some(image)
}
