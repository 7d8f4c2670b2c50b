gradus_add_module(support SOURCES files.cpp json.cpp LINK fmt::fmt JsonCpp::JsonCpp)
