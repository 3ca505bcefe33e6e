add_executable(orders EXCLUDE_FROM_ALL orders.c)

add_executable(decode EXCLUDE_FROM_ALL decode.c)
target_link_libraries(decode PRIVATE oriel_core)

add_executable(pushed EXCLUDE_FROM_ALL pushed.c)
target_link_libraries(pushed PRIVATE oriel_core)

if(ORIEL_WITH_SERVER)
  add_executable(server_load EXCLUDE_FROM_ALL server_load.c)
  target_link_libraries(server_load PRIVATE oriel_server)
endif()
