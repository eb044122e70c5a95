"""The arguments of datasets, loaders, iterators, images, records and text."""

TABLE = """
[mxnet.io mxnet.image mxnet.contrib.io mxnet.rnn.io mxnet.gluon.contrib.data mxnet.test_utils._datasets]
data_name label_name: The names under which the graph takes the data and the labels.
data_shape: The shape of one example; for an image, (channels, height, width).
shuffle: Whether the examples come in a random order.
num_parts part_index: Into how many parts to divide the examples, and which of them this worker reads.
last_batch_handle: What becomes of a short last batch: ``"pad"``, ``"discard"`` or ``"roll_over"``.
path_imgrec path_imgidx: The ``.rec`` file of images, and its ``.idx`` file.
path_imglist: A ``.lst`` file, with an id, the labels and a path on each line.
path_root: The folder that the listed paths start from.
imglist: A list of [label, path], in the place of a file.
label_width: The number of labels of each image.
loader: A ``DataLoader``.

[mxnet.io.io]
data label: The inputs, and the targets.
pad: How many of the last examples only fill the batch up.
index: The examples' ids.
bucket_key: The key of the graph that a ``BucketingModule`` runs it on.
provide_data provide_label: A ``DataDesc`` for each array.
name shape: The input's name, and its shape with the batch.
layout: A letter for each axis, of which N is the batch.
shapes types: Lists of (name, shape), and of (name, type).
iters: An iterator, or a list of them.
rename_data rename_label: For each iterator, a dict from its names to new ones.

[mxnet.io.sources]
round_batch: Whether a short last batch is filled from the start of the next pass.
prefetch_buffer preprocess_threads: How many batches are made ahead, and by how many threads.
ctx device_id shuffle_chunk_size verbose silent: A hint, which changes nothing.
seed shuffle_chunk_seed: What seeds the order.
seed_aug: What seeds the augmentation; by default ``seed``.
data_csv data_libsvm label_csv label_libsvm: The file, or folder, of the data and of the labels; ``"NULL"`` for none.
label_shape: The shape of one example's label.
image label: The files of the images and of the labels, in MNIST's format.
resize: If positive, the size that the shorter side gets first.
inter_method: Nearest (0), linear (1), cubic (2), by area (3), Lanczos (4), chosen by size (9) or at random (10).
mean_img: A file with an image to subtract, which is computed and saved if it is not there.
mean_r mean_g mean_b mean_a: What is subtracted from each channel.
std_r std_g std_b std_a: What each channel is divided by.
scale: What the pixels are multiplied by, once the mean is gone.
aug_seq: The name of the series of augmentations, of which there is one.
rand_crop: Whether to crop at a random place, and not at the centre.
random_resized_crop: Whether to crop a random area and proportion, and resize that.
max_rotate_angle: The most degrees to rotate by, either way.
rotate rotate_list: A fixed angle if it is positive, or angles to choose from, separated by commas.
max_aspect_ratio min_aspect_ratio: The range of proportions; without the least, 1 plus or minus the most.
max_shear_ratio: The most to shear by, either way.
max_crop_size min_crop_size: The range of the side of a random square to crop and resize; -1 for none.
max_random_scale min_random_scale: The range of a random zoom.
max_random_area min_random_area: The range of the share of the area, for ``random_resized_crop``.
max_img_size min_img_size: The limits of each side after the zoom.
pad: The border to add before cropping, in pixels.
fill_value: The grey of borders and of empty corners.
brightness contrast saturation: The largest share by which each is changed, either way.
pca_noise: The deviation of noise along the colours' principal components.
random_h random_s random_l: The most to add to the hue, saturation and lightness, either way.
mirror rand_mirror: Whether to flip left and right always, or half the time.
max_random_contrast max_random_illumination max_random_hue max_random_saturation: The largest random change of each.
random_contrast_prob random_illumination_prob random_hue_prob random_saturation_prob: The probability of that change.
label_pad_width label_pad_value: The length to which labels are padded, by default the longest's, and with what.
rand_crop_prob rand_pad_prob rand_mirror_prob: The probability of cropping, of padding, and of flipping.
num_crop_sampler: The number of sets of limits for a crop, which are tried in a random order.
min_crop_scales max_crop_scales: The range of a crop's side, as a share of the image's.
min_crop_aspect_ratios max_crop_aspect_ratios: The range of a crop's proportions.
min_crop_overlaps max_crop_overlaps: The range of intersection over union that a crop must have with some object.
min_crop_sample_coverages max_crop_sample_coverages: The same, for the share of the crop that the object covers.
min_crop_object_coverages max_crop_object_coverages: The same, for the share of the object that the crop covers.
max_crop_trials: How many crops to draw for each set of limits.
crop_emit_mode emit_overlap_thresh: Whether an object stays by its "center", or by an "overlap" above the threshold.
max_pad_scale: The most times as long that padding makes a side.
resize_mode: ``"force"`` to stretch to ``data_shape``, or in proportion ``"shrink"`` if too large, or ``"fit"`` always.

[mxnet.image mxnet.gluon.data.vision mxnet.gluon.contrib.data.vision]
src img datum: The image, of shape (height, width, channels).
imrotate.src random_rotate.src: The image or batch, with the channels first.
size: The result's (width, height) or, where one number is taken, the side of a square.
resize_short.size ResizeAug.size: The length of the shorter side.
w h width height: The width and the height, in pixels.
x0 y0 CropResize.x CropResize.y: The top left corner.
interp interpolation inter_method: Nearest (0), linear (1), cubic (2), by area (3) or Lanczos (4).
flag: 1 for colour, or 0 for grey.
to_rgb: Whether the channels are red, green and blue, and not the reverse.
out: An array to write the result to.
buf s: The bytes of an image file.
mean std: What each channel loses, and what it is then divided by.
brightness contrast saturation hue: The largest random change of each, either way, as a share.
pca_noise: The deviation of noise along the colours' principal components.
eigval eigvec: The eigenvalues of the colours' covariance, and its eigenvectors.
resize: If positive, the size that the shorter side gets first.
rand_crop: Whether, or for detection how probably, to crop at a random place.
rand_resize: Whether that crop also has a random area and proportion.
rand_mirror: Whether to flip left and right half the time.
rand_gray: The probability of turning an image grey.
p skip_prob: The probability.
area area_range: The range of the area to draw, as shares of the image's.
min_area: An older way to give the least of those shares.
ratio aspect_ratio_range: The range of width over height.
max_aspect_ratio: The most times as long as one side may be than the other.
min_scale max_scale: The range of a crop's side, as a share of the image's.
min_object_covered: The least share of an object that a crop which touches it must hold.
min_eject_coverage: An object with less than this share left is dropped.
max_attempts max_trial: How many draws to make before giving up.
pad_val pad_value: The colour of the padding.
top bot left right: The border on each side, in pixels.
rotation_degrees angle_limits: The angle, or the range to draw it from, in degrees.
zoom_in zoom_out: Whether to zoom so that no corner is empty, or so that nothing is lost.
typ: The element type.
ts aug_list transforms augmenter: The steps to apply.
imresize.*args imresize.**kwargs: ``interp``, and ``out``, an array to write the result to.
copyMakeBorder.*args copyMakeBorder.**kwargs: ``type``, ``value``, ``values`` and ``out``.
Augmenter.**kwargs DetAugmenter.**kwargs: The subclass's arguments, which ``dumps`` writes out.
ImageIter.**kwargs ImageDetIter.**kwargs: The arguments of ``CreateAugmenter``, or of ``CreateDetAugmenter``.

[mxnet.image.iterators]
data label: The image, and a row for each of its objects.
label_shape: The most objects in an image, and the length of each one's row.
it: The other iterator.
color thickness: The colour of the boxes, by default random, and the width of their lines.
clip: Whether to keep the pixels within [0, 255].
waitKey window_name: MXNet's settings for showing each image in a window, which is refused here.
id2labels: The classes' names by number.

[mxnet.gluon.contrib.data.vision]
BboxLabelTransform.label: The image's flat label, as ``ImageDetIter`` reads it.
bbox bbox_a bbox_b: A row for each box, which starts with (left, top, right, bottom).
xywh xyxy: One box, or a row for each.
crop crop_box: The rectangle (x, y, width, height).
allow_outside_center: Whether a box stays though its centre is cut off.
size in_size out_size: An image's (width, height).
flip_x flip_y: Whether to mirror left and right, and top and bottom.
x_offset y_offset: How far to the right, and down.
constraints: Pairs of the least and the most overlap with the boxes, where None is no limit.
keep_ratio: Whether the ground has the image's proportions.
coord_normalized: Whether the stored boxes are in shares of the image, and not in pixels.
batchify_fn: What joins a list of samples into a batch.
ImageDataLoader.**kwargs ImageBboxDataLoader.**kwargs: The arguments of ``DataLoader``, and of the augmentation.
ImageBboxDataLoader.*args: The first arguments of ``ImageDataLoader``.

[mxnet.gluon.data mxnet.gluon.contrib.data]
dataset: A ``Dataset``, or anything else with a length and indices.
root: The folder of the files.
train: Whether to take the training set, and not the test set.
segment: ``"train"``, ``"validation"`` or ``"test"``.
vocab: The ``Vocabulary``; by default one is made from the text.
seq_len: The number of tokens in a sample.
transform: A function from (data, label) to the sample.
imglist: The path of a ``.lst`` file, or a list of [label, path].
sampler: An iterable of indices with a length, such as a ``RandomSampler``.
length: The number of indices.
fn: The function to apply.
lazy: Whether to apply it whenever a sample is read, and not once to all now.
index: Which part, from 0.
SimpleDataset.data: The items.
ArrayDataset.*args: The arrays, lists or datasets.
Group.*args: The functions for the further fields, if ``fn`` is not a list.
use_shared_mem: Whether the batch is made in the context ``cpu_shared``.
pin_memory pin_device_id: Whether batches are put in pinned memory, which a GPU reads faster, and for which GPU.

[mxnet.gluon.data.batchify mxnet.gluon.data.dataloader mxnet.gluon.data.queues]
send.obj: Anything that pickles.
samples data: The samples, or the array.
shared: Whether the result is made in shared memory.
conn: The connection to wrap.
maxsize: The most items that it holds; 0 for no limit.
key_queue data_queue: The queue of the batches' indices, and that of the finished batches.
data_buffer_lock: What guards the dict that the batches are put in.
batchify_fn: What joins a list of samples into a batch.
pid fd shape: What the reducing function gave: where the shared memory is, and the array's shape.

[mxnet.gluon.data.vocabulary]
counter: A ``collections.Counter`` of tokens. The most frequent get the first numbers.
most_freq_count min_freq: The most tokens to take from it, and the least count that one needs.
unknown_token: The token with number 0, which stands for all that are not known.
reserved_tokens: Tokens, such as one for padding, that get the next numbers whatever their counts.

[mxnet.gluon.data.vocabulary mxnet.contrib.text]
tokens: A token, or a list of them.
indices: A token's number, or a list of them.

[mxnet.contrib.text]
embedding_name: The kind of embedding, such as ``"glove"``.
pretrained_file_path pretrained_file_name: The file of the vectors.
elem_delim encoding: What separates the fields of a line, and the file's encoding.
init_unknown_vec: What makes the vector for unknown tokens, from its shape.
vocabulary: A ``Vocabulary``, whose tokens it holds.
**kwargs: The arguments of ``Vocabulary``.
lower_case_backup: Whether to try an unknown token in lower case.
new_vectors: A row for each token.
token_embeddings: An embedding, or a list of them.
source_str: The text.
token_delim seq_delim: What separates tokens, and sequences.
to_lower: Whether to put the text in lower case first.
counter_to_update: A ``Counter`` to add to, in the place of a new one.

[mxnet.recordio]
uri idx_path: The path of the ``.rec`` file, and of its index.
MXIndexedRecordIO.flag: ``"r"`` to read, or ``"w"`` to write.
key_type: The type of the keys, which converts them from the index's text.
buf s: The bytes.
idx: The record's key.
header: An ``IRHeader``.
img: The pixels, of shape (height, width, channels).
img_fmt: The format's extension, such as ``".jpg"`` or ``".png"``.
iscolor: How to decode, as above.
"""
