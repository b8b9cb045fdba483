//! The runtime's named constants, and the words for its errors.

use super::Emit;
use crate::ir::{Comparison, Cuda, CudaError, Expr};

const UNKNOWN_ERROR: &str = "unrecognized error code";

/// As CUDA 13.0 names and describes them.
const ERRORS: [(i64, &str, &str); 19] = [
    (0, "cudaSuccess", "no error"),
    (CudaError::InvalidValue as i64, "cudaErrorInvalidValue", "invalid argument"),
    (CudaError::OutOfMemory as i64, "cudaErrorMemoryAllocation", "out of memory"),
    (3, "cudaErrorInitializationError", "initialization error"),
    (9, "cudaErrorInvalidConfiguration", "invalid configuration argument"),
    (CudaError::InvalidPitch as i64, "cudaErrorInvalidPitchValue", "invalid pitch argument"),
    (13, "cudaErrorInvalidSymbol", "invalid device symbol"),
    (17, "cudaErrorInvalidDevicePointer", "invalid device pointer"),
    (
        CudaError::InvalidDirection as i64,
        "cudaErrorInvalidMemcpyDirection",
        "invalid copy direction for memcpy",
    ),
    (
        35,
        "cudaErrorInsufficientDriver",
        "CUDA driver version is insufficient for CUDA runtime version",
    ),
    (100, "cudaErrorNoDevice", "no CUDA-capable device is detected"),
    (CudaError::InvalidDevice as i64, "cudaErrorInvalidDevice", "invalid device ordinal"),
    (CudaError::InvalidHandle as i64, "cudaErrorInvalidResourceHandle", "invalid resource handle"),
    (600, "cudaErrorNotReady", "device not ready"),
    (
        CudaError::IllegalAddress as i64,
        "cudaErrorIllegalAddress",
        "an illegal memory access was encountered",
    ),
    (701, "cudaErrorLaunchOutOfResources", "too many resources requested for launch"),
    (710, "cudaErrorAssert", "device-side assert triggered"),
    (719, "cudaErrorLaunchFailure", "unspecified launch failure"),
    (999, "cudaErrorUnknown", "unknown error"),
];

const OTHERS: &[(&str, i64)] = &[
    ("cudaMemcpyHostToHost", 0),
    ("cudaMemcpyHostToDevice", 1),
    ("cudaMemcpyDeviceToHost", 2),
    ("cudaMemcpyDeviceToDevice", 3),
    ("cudaMemcpyDefault", Cuda::ANY_DIRECTION),
    ("cudaStreamDefault", 0),
    ("cudaStreamNonBlocking", Cuda::NON_BLOCKING),
    ("cudaEventDefault", 0),
    ("cudaEventBlockingSync", 1),
    ("cudaEventDisableTiming", 2),
    ("cudaHostAllocDefault", 0),
    ("cudaHostAllocPortable", 1),
    ("cudaHostAllocMapped", 2),
    ("cudaHostAllocWriteCombined", 4),
    ("cudaHostRegisterDefault", 0),
    ("cudaHostRegisterPortable", 1),
    ("cudaHostRegisterMapped", 2),
    ("cudaMemAttachGlobal", 1),
    ("cudaMemAttachHost", 2),
    ("cudaCpuDeviceId", -1),
    ("cudaDeviceScheduleAuto", 0),
    ("cudaDeviceScheduleBlockingSync", 4),
    ("cudaDeviceMapHost", 8),
    ("cudaFuncCachePreferNone", 0),
    ("cudaFuncCachePreferShared", 1),
    ("cudaFuncCachePreferL1", 2),
    ("cudaFuncCachePreferEqual", 3),
    ("cudaSharedMemBankSizeDefault", 0),
    ("cudaSharedMemBankSizeFourByte", 1),
    ("cudaSharedMemBankSizeEightByte", 2),
    ("cudaFuncAttributeMaxDynamicSharedMemorySize", Cuda::MOST_SHARED_ATTRIBUTE),
    ("cudaFuncAttributePreferredSharedMemoryCarveout", 9),
];

/// Each fits an `int`.
pub fn constants() -> impl Iterator<Item = (&'static str, i64)> {
    let errors = ERRORS.iter().map(|(code, name, _)| (*name, *code));
    errors.chain(OTHERS.iter().copied()).chain(super::properties::attributes())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Words {
    Name,
    Description,
}

impl Emit<'_> {
    /// A pointer to a literal that ends in a zero byte, and its `I64` length without that.
    pub(super) fn error_words(&mut self, code: Expr, words: Words) -> (Expr, Expr) {
        let code = self.keep(code);
        let mut literal = |text: &str| {
            (self.program.literal(&[text.as_bytes(), &[0]].concat()), Expr::i64(text.len() as i64))
        };
        let (mut pointer, mut length) = literal(UNKNOWN_ERROR);
        for (known, name, description) in ERRORS.into_iter().rev() {
            let is_it = Expr::compare(Comparison::Equal, code.clone(), Expr::i64(known));
            let own = literal(if words == Words::Name { name } else { description });
            pointer = Expr::select(is_it.clone(), own.0, pointer);
            length = Expr::select(is_it, own.1, length);
        }
        (pointer, length)
    }
}
