"""Which names `use path::*` may bring from outside the repository."""

from stilltrue.codebase.edges.resolving.values import Object, Value

_STANDARD_CRATES = ("std", "core", "alloc")
# The free functions of the standard library's modules. Any other module may have a function of any name.
_STANDARD_FUNCTIONS = {
    "array": "from_fn from_mut from_ref repeat",
    "cmp": "max max_by max_by_key min min_by min_by_key",
    "collections": "",
    "convert": "identity",
    "env": "args args_os current_dir current_exe home_dir join_paths remove_var set_current_dir set_var "
    "split_paths temp_dir var var_os vars vars_os",
    "fmt": "format from_fn write",
    "fs": "canonicalize copy create_dir create_dir_all exists hard_link metadata read read_dir read_link "
    "read_to_string remove_dir remove_dir_all remove_file rename set_permissions soft_link symlink "
    "symlink_metadata write chown fchown lchown chroot symlink_dir symlink_file",
    "io": "copy empty pipe read_to_string repeat sink stderr stdin stdout",
    "iter": "chain empty from_fn once once_with repeat repeat_n repeat_with successors zip",
    "mem": "align_of align_of_val discriminant drop forget needs_drop replace size_of size_of_val swap take "
    "transmute transmute_copy uninitialized zeroed",
    "consts": "",
    "ops": "",
    "process": "abort exit id parent_id",
    "sync": "",
    "thread": "available_parallelism current panicking park park_timeout scope sleep spawn yield_now",
    "time": "",
}


def may_bring(source: Value, key: str) -> bool:
    """Whether a glob of `source` may import this name unseen. A prelude is taken to avoid such clashes."""
    if source is None:
        return True
    if not isinstance(source, Object) or not source.shape.is_foreign:
        return False
    path = source.shape.name.split(".")
    if "prelude" in path:
        return False
    if path[-1][:1].isupper():  # an enum, which has only variants
        return key[:1].isupper()
    if path[0] in _STANDARD_CRATES and path[-1] in _STANDARD_FUNCTIONS and key.islower():
        return key in _STANDARD_FUNCTIONS[path[-1]].split()
    return True
