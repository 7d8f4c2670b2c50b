gradus_add_module(check SOURCES oracle.cpp hard_inputs.cpp checker.cpp LINK gradus::gradus OpenMP::OpenMP_CXX)
