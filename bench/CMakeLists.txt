add_executable(orders EXCLUDE_FROM_ALL orders.c)

add_executable(pushed EXCLUDE_FROM_ALL pushed.c)
target_link_libraries(pushed PRIVATE oriel_core)
