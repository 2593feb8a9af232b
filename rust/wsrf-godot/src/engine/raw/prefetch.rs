//! Has the processor fetch memory before it is read.
//!
//! Most of the time of comparing a node goes into waiting for its memory. Asked for all at once, the
//! processor fetches many parts side by side. It is only a hint, so any address will do.

const CACHE_LINE: usize = 64;

#[inline(always)]
pub fn prefetch(address: usize, bytes: usize) {
    for offset in (0..bytes).step_by(CACHE_LINE) {
        let line = std::ptr::without_provenance::<i8>(address.wrapping_add(offset));
        // SAFETY: neither instruction reads anything, or can fault.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line)
        };
        #[cfg(target_arch = "aarch64")]
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) line.addr(), options(nostack, nomem, preserves_flags))
        };
        _ = line;
    }
}

/// The start of each cache line that these bytes lie in.
pub fn lines(address: usize, bytes: usize) -> impl Iterator<Item = usize> {
    (address - address % CACHE_LINE..address.saturating_add(bytes)).step_by(CACHE_LINE)
}

/// For WSRF's own data.
#[inline(always)]
pub fn prefetch_value<T: ?Sized>(value: &T) {
    prefetch(std::ptr::from_ref(value).addr(), size_of_val(value));
}
