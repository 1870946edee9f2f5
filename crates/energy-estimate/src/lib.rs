//! Measurements in, forecast out.
