"""Image files, through Pillow, with the pixels that OpenCV gives."""

from mixtape.formats.images.decoding import ANY_COLOR, ANY_DEPTH, COLOR, GREY, UNCHANGED, Upright, decode
from mixtape.formats.images.encoding import encode, swap_red_and_blue
