//! Each macro takes declarations, and expands to code that compiles only while the library still matches them.

/// The type implements these traits.
macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {
        const _: () = {
            const fn check<T: $($traits)+>() {}
            check::<$type>()
        };
    };
}

/// Two paths name one type.
macro_rules! same_type {
    ($first:ty, $second:ty) => {
        const _: fn($first) -> $second = |value| value;
    };
}

/// The struct has at least these public fields.
macro_rules! fields {
    ($type:ty { $($field:ident: $field_type:ty),+ $(,)? }) => {
        $(const _: fn($type) -> $field_type = |value| value.$field;)+
    };
}

/// The enum has at least these variants. A variant with `..` can be matched, and any other can be built too.
macro_rules! variants {
    ($type:ty { $($variant:ident $(($($tuple:tt)+))? $({ $($fields:tt)+ })?),+ $(,)? }) => {
        const _: () = {
            type Enum = $type;
            $(variants!(@one Enum::$variant $(($($tuple)+))? $({ $($fields)+ })?);)+
        };
    };
    (@one $enum:ident::$variant:ident) => {
        const _: $enum = $enum::$variant;
    };
    (@one $enum:ident::$variant:ident($($type:ty),+)) => {
        const _: fn($($type),+) -> $enum = $enum::$variant;
    };
    (@one $enum:ident::$variant:ident { $($field:ident: $type:ty,)+ .. }) => {
        $(const _: fn($enum) -> Option<$type> =
            |value| if let $enum::$variant { $field, .. } = value { Some($field) } else { None };)+
    };
    (@one $enum:ident::$variant:ident { $($field:ident: $type:ty),+ }) => {
        const _: fn($($type),+) -> $enum = |$($field),+| $enum::$variant { $($field),+ };
    };
}

/// The enum has exactly these variants, so a `match` needs no wildcard.
macro_rules! all_variants {
    ($type:ident { $($variant:ident),+ }) => {
        const _: fn($type) = |value| match value {
            $($type::$variant => {})+
        };
    };
}

/// These functions are in scope, and can be called as declared.
macro_rules! functions {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty;)+) => {
        $(const _: () = {
            fn _call($($argument: $type),*) -> $output {
                $name($($argument),*)
            }
        };)+
    };
}

/// The type has these methods. A wrapper declares each one again, and forwards to the real one.
macro_rules! methods {
    ($type:ty { $(fn $name:ident($($arguments:tt)*) $(-> $output:ty)?;)+ }) => {
        #[allow(dead_code, clippy::new_ret_no_self, clippy::wrong_self_convention)]
        const _: () = {
            struct Wrapper($type);
            impl Wrapper {
                $(methods!(@one $type, $name($($arguments)*) $(-> $output)?);)+
            }
        };
    };
    (@one $type:ty, $name:ident(self $(, $argument:ident: $input:ty)*) $(-> $output:ty)?) => {
        fn $name(self $(, $argument: $input)*) $(-> $output)? {
            <$type>::$name(self.0 $(, $argument)*)
        }
    };
    (@one $type:ty, $name:ident(&self $(, $argument:ident: $input:ty)*) $(-> $output:ty)?) => {
        fn $name(&self $(, $argument: $input)*) $(-> $output)? {
            <$type>::$name(&self.0 $(, $argument)*)
        }
    };
    (@one $type:ty, $name:ident(&mut self $(, $argument:ident: $input:ty)*) $(-> $output:ty)?) => {
        fn $name(&mut self $(, $argument: $input)*) $(-> $output)? {
            <$type>::$name(&mut self.0 $(, $argument)*)
        }
    };
    (@one $type:ty, $name:ident($($argument:ident: $input:ty),*) $(-> $output:ty)?) => {
        fn $name($($argument: $input),*) $(-> $output)? {
            <$type>::$name($($argument),*)
        }
    };
}
