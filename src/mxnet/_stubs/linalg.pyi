# Written by tools/write_stubs.py.
from mxnet._stubs.operators import linalg_det as _det, linalg_extractdiag as _extractdiag, linalg_extracttrian as _extracttrian, linalg_gelqf as _gelqf, linalg_gemm as _gemm, linalg_gemm2 as _gemm2, linalg_inverse as _inverse, linalg_makediag as _makediag, linalg_maketrian as _maketrian, linalg_potrf as _potrf, linalg_potri as _potri, linalg_slogdet as _slogdet, linalg_sumlogdiag as _sumlogdiag, linalg_syevd as _syevd, linalg_syrk as _syrk, linalg_trmm as _trmm, linalg_trsm as _trsm
det = _det
extractdiag = _extractdiag
extracttrian = _extracttrian
gelqf = _gelqf
gemm = _gemm
gemm2 = _gemm2
inverse = _inverse
makediag = _makediag
maketrian = _maketrian
potrf = _potrf
potri = _potri
slogdet = _slogdet
sumlogdiag = _sumlogdiag
syevd = _syevd
syrk = _syrk
trmm = _trmm
trsm = _trsm
