package dbf

const Versions = versions

var ErrHeader = errHeader
