import io
import zipfile
from collections import Counter

import pytest
from web import serving

from mxnet import nd
from mxnet.contrib import text

VECTORS = "a 0.1 0.2\nb 0.3 0.4\na 9 9\né 0.5 0.6\n"


def written(tmp_path, content=VECTORS, encoding="utf-8"):
    (tmp_path / "vectors.txt").write_bytes(content.encode(encoding))
    return str(tmp_path / "vectors.txt")


@pytest.mark.filterwarnings("ignore")
def test_embeddings(original, tmp_path):
    vocabulary = text.vocab.Vocabulary(Counter("bbz"), reserved_tokens=["<pad>"])
    whole = text.embedding.CustomEmbedding(written(tmp_path), init_unknown_vec=nd.ones)
    chosen = text.embedding.CustomEmbedding(written(tmp_path, "<unk> 7 7\nb 1 2\nz 3 4\n"), vocabulary=vocabulary)
    joined = text.embedding.CompositeEmbedding(vocabulary, [whole, chosen])
    original([(each.idx_to_token, each.idx_to_vec, each.vec_len) for each in (whole, chosen, joined)])
    whole.update_token_vectors(["b"], nd.array([[5, 6]]))
    original([whole.get_vecs_by_tokens("b"), whole.get_vecs_by_tokens(["A", "q"], lower_case_backup=True)])


@pytest.mark.parametrize(
    ("content", "encoding"),
    [("\ufeff" + VECTORS, "utf8"), ("4 2\n" + VECTORS.replace("\n", " \r\n\r\n"), "utf8"), (VECTORS, "utf-16")],
    ids=["BOM", "header and CRLF", "UTF-16"],
)
def test_files_as_people_save_them(tmp_path, content, encoding):
    embedding = text.embedding.CustomEmbedding(written(tmp_path, content, encoding), encoding=encoding)
    assert embedding.idx_to_token == ["<unk>", "a", "b", "é"] and embedding.vec_len == 2


@pytest.mark.parametrize(
    ("content", "cause"), [("a 1 2\nb 1\n", "line 2.*1 numbers"), ("a x\n", "line 1"), ("", "no vec")]
)
def test_a_bad_file_is_explained(tmp_path, content, cause):
    with pytest.raises(ValueError, match=f"vectors.txt.*{cause}"):
        text.embedding.CustomEmbedding(written(tmp_path, content))


def test_pretrained_vectors_are_downloaded_once(tmp_path, monkeypatch):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packing:
        packing.writestr("wiki.de.vec", VECTORS)
    with serving({"/gluon/embeddings/fasttext/wiki.de.zip": [archive.getvalue()]}) as address:
        monkeypatch.setenv("MXNET_GLUON_REPO", address)
        for _ in range(2):
            assert (
                len(text.embedding.create("fasttext", pretrained_file_name="wiki.de.vec", embedding_root=tmp_path)) == 4
            )
        with pytest.raises(OSError, match=r"put it at .*glove\.6B\.zip"):
            text.embedding.GloVe("glove.6B.50d.txt", tmp_path)


def test_gloves_files(original):
    original(text.embedding.get_pretrained_file_names("glove"))
