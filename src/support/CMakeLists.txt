gradus_add_module(support SOURCES files.cpp json.cpp shard.cpp LINK fmt::fmt JsonCpp::JsonCpp)
