//! PNG files.

use png::{ColorType, Transformations};
use sanuki_wire::{Format, Shape};
use std::error::Error;
use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

pub fn read(path: &Path, pixels: &mut Vec<u8>) -> Result<Shape, Box<dyn Error>> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let ((width, height), (colour, _)) = (reader.info().size(), reader.output_color_type());
    let format = match colour {
        ColorType::Grayscale | ColorType::GrayscaleAlpha => Format::Grey,
        ColorType::Rgb | ColorType::Indexed => Format::Rgb,
        ColorType::Rgba => Format::Rgba,
    };
    let shape = Shape::new(width as usize, height as usize, format)?;
    *pixels = vec![0; shape.bytes() / format as usize * colour.samples()];
    reader.next_frame(pixels)?;
    if colour == ColorType::GrayscaleAlpha {
        *pixels = pixels.iter().step_by(2).copied().collect();
    }
    Ok(shape)
}

pub fn write(path: &Path, shape: Shape, rgb: &[u8]) -> Result<(), Box<dyn Error>> {
    let (width, height) = shape.size();
    let mut encoder =
        png::Encoder::new(BufWriter::new(File::create(path)?), width as u32, height as u32);
    encoder.set_color(ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}
