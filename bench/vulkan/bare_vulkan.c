// Runs a compute shader as a plain Vulkan program would: through shaderc unchanged, with a descriptor set, in
// device-local memory, and with no bounds checks. It is a Lua module so that it can take turns with enki.
#include <lauxlib.h>
#include <shaderc/shaderc.h>
#include <stdbool.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { MOST_BINDINGS = 8, MOST_PUSHED = 128, MOST_DEVICES = 16, MOST_FAMILIES = 16 };

#define PROGRAM "bare_vulkan.Program"
#define MUST(call) must(L, call, #call)

typedef struct {
  VkBuffer buffer;
  VkDeviceMemory memory;
} Buffer;

// A buffer, or an r32f image, with a mapped buffer through which the host reads and writes it.
typedef struct {
  VkDescriptorType type;
  size_t size;
  Buffer staging, own;
  void *mapped;
  VkImage image;
  VkImageView view;
  VkExtent3D extent;
} Binding;

typedef struct {
  Binding bindings[MOST_BINDINGS];
  uint32_t binding_count, groups[3], pushed_size;
  char pushed[MOST_PUSHED];
  bool has_dispatched; // since `start`
  VkDescriptorSetLayout set_layout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  VkPipelineLayout layout;
  VkPipeline pipeline;
} Program;

// It lasts until the process ends.
static struct {
  VkPhysicalDevice adapter;
  VkPhysicalDeviceProperties properties;
  VkDevice device;
  VkQueue queue;
  VkCommandBuffer commands;
  VkQueryPool timestamps;
  uint64_t timestamp_mask;
} gpu;

static void must(lua_State *L, VkResult result, const char *call) {
  if (result < 0)
    luaL_error(L, "bare Vulkan: error %d from %s", (int)result, call);
}

static void find_adapter(lua_State *L, const char *name) {
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
  VkInstance instance;
  MUST(vkCreateInstance(&create, NULL, &instance));
  VkPhysicalDevice adapters[MOST_DEVICES];
  uint32_t count = MOST_DEVICES;
  MUST(vkEnumeratePhysicalDevices(instance, &count, adapters));
  for (uint32_t i = 0; i < count; i++) {
    gpu.adapter = adapters[i];
    vkGetPhysicalDeviceProperties(gpu.adapter, &gpu.properties);
    if (strcmp(gpu.properties.deviceName, name) == 0)
      return;
  }
  luaL_error(L, "bare Vulkan: no device is named %s", name);
}

static uint32_t find_family(lua_State *L) {
  VkQueueFamilyProperties families[MOST_FAMILIES];
  uint32_t count = MOST_FAMILIES;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu.adapter, &count, families);
  for (uint32_t i = 0; i < count; i++)
    if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT && families[i].timestampValidBits > 0) {
      gpu.timestamp_mask = UINT64_MAX >> (64 - families[i].timestampValidBits);
      return i;
    }
  return (uint32_t)luaL_error(L, "bare Vulkan: no compute queue has timestamps");
}

static void open_device(lua_State *L, const char *name) {
  find_adapter(L, name);
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = find_family(L),
                                   .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo device = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  MUST(vkCreateDevice(gpu.adapter, &device, NULL, &gpu.device));
  vkGetDeviceQueue(gpu.device, queue.queueFamilyIndex, 0, &gpu.queue);
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                  .queueFamilyIndex = queue.queueFamilyIndex};
  VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandBufferCount = 1};
  MUST(vkCreateCommandPool(gpu.device, &pool, NULL, &commands.commandPool));
  MUST(vkAllocateCommandBuffers(gpu.device, &commands, &gpu.commands));
  VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 2};
  MUST(vkCreateQueryPool(gpu.device, &queries, NULL, &gpu.timestamps));
}

static void barrier(VkPipelineStageFlags stages, VkAccessFlags written, VkAccessFlags used) {
  VkMemoryBarrier memory = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = written, .dstAccessMask = used};
  vkCmdPipelineBarrier(gpu.commands, stages, stages, 0, 1, &memory, 0, NULL, 0, NULL);
}

static void begin(lua_State *L) {
  VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                   .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  MUST(vkBeginCommandBuffer(gpu.commands, &info));
}

static void submit_and_wait(lua_State *L) {
  barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
  MUST(vkEndCommandBuffer(gpu.commands));
  VkSubmitInfo submit = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu.commands};
  MUST(vkQueueSubmit(gpu.queue, 1, &submit, VK_NULL_HANDLE));
  MUST(vkQueueWaitIdle(gpu.queue));
}

static void allocate(lua_State *L, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted,
                     VkDeviceMemory *memory) {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(gpu.adapter, &offered);
  for (uint32_t i = 0; i < offered.memoryTypeCount; i++)
    if (needs.memoryTypeBits >> i & 1 && (offered.memoryTypes[i].propertyFlags & wanted) == wanted) {
      VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size,
                                   .memoryTypeIndex = i};
      MUST(vkAllocateMemory(gpu.device, &info, NULL, memory));
      return;
    }
  luaL_error(L, "bare Vulkan: no memory has the properties %d", (int)wanted);
}

static void make_buffer(lua_State *L, size_t size, VkBufferUsageFlags usage, VkMemoryPropertyFlags wanted,
                        Buffer *made) {
  VkBufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  MUST(vkCreateBuffer(gpu.device, &create, NULL, &made->buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu.device, made->buffer, &needs);
  allocate(L, needs, wanted, &made->memory);
  MUST(vkBindBufferMemory(gpu.device, made->buffer, made->memory, 0));
}

static void make_image(lua_State *L, Binding *binding) {
  VkImageCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R32_SFLOAT,
                              .extent = binding->extent,
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .tiling = VK_IMAGE_TILING_OPTIMAL,
                              .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  MUST(vkCreateImage(gpu.device, &create, NULL, &binding->image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(gpu.device, binding->image, &needs);
  allocate(L, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &binding->own.memory);
  MUST(vkBindImageMemory(gpu.device, binding->image, binding->own.memory, 0));
  VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = binding->image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = create.format,
                                .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  MUST(vkCreateImageView(gpu.device, &view, NULL, &binding->view));
  VkImageMemoryBarrier layout = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                 .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                 .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                 .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                 .image = binding->image,
                                 .subresourceRange = view.subresourceRange};
  begin(L);
  vkCmdPipelineBarrier(gpu.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                       0, NULL, 0, NULL, 1, &layout);
  submit_and_wait(L);
}

static void transfer(lua_State *L, const Binding *binding, bool is_upload) {
  VkBuffer staging = binding->staging.buffer, own = binding->own.buffer;
  VkBufferImageCopy pixels = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = binding->extent};
  begin(L);
  if (!binding->image)
    vkCmdCopyBuffer(gpu.commands, is_upload ? staging : own, is_upload ? own : staging, 1,
                    &(VkBufferCopy){.size = binding->size});
  else if (is_upload)
    vkCmdCopyBufferToImage(gpu.commands, staging, binding->image, VK_IMAGE_LAYOUT_GENERAL, 1, &pixels);
  else
    vkCmdCopyImageToBuffer(gpu.commands, binding->image, VK_IMAGE_LAYOUT_GENERAL, staging, 1, &pixels);
  submit_and_wait(L);
}

// From the table on top of the stack.
static void make_binding(lua_State *L, Binding *binding) {
  static const char *const KINDS[] = {"buffer", "uniform", "image", NULL};
  static const VkDescriptorType TYPES[] = {
      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
  lua_getfield(L, -1, "kind");
  lua_getfield(L, -2, "bytes");
  lua_getfield(L, -3, "width");
  binding->type = TYPES[luaL_checkoption(L, -3, NULL, KINDS)];
  const char *bytes = luaL_checklstring(L, -2, &binding->size);
  if (binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
    uint32_t width = (uint32_t)luaL_checkinteger(L, -1);
    binding->extent = (VkExtent3D){width, (uint32_t)(binding->size / sizeof(float) / width), 1};
    make_image(L, binding);
  } else {
    make_buffer(L, binding->size,
                binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                                                   : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &binding->own);
  }
  make_buffer(L, binding->size, 0, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
              &binding->staging);
  MUST(vkMapMemory(gpu.device, binding->staging.memory, 0, VK_WHOLE_SIZE, 0, &binding->mapped));
  memcpy(binding->mapped, bytes, binding->size);
  transfer(L, binding, true);
  lua_pop(L, 3);
}

static void make_set(lua_State *L, Program *program) {
  VkDescriptorSetLayoutBinding slots[MOST_BINDINGS];
  VkDescriptorPoolSize sizes[MOST_BINDINGS];
  for (uint32_t i = 0; i < program->binding_count; i++) {
    slots[i] =
        (VkDescriptorSetLayoutBinding){i, program->bindings[i].type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    sizes[i] = (VkDescriptorPoolSize){program->bindings[i].type, 1};
  }
  VkDescriptorSetLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = program->binding_count,
                                            .pBindings = slots};
  MUST(vkCreateDescriptorSetLayout(gpu.device, &layout, NULL, &program->set_layout));
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = program->binding_count,
                                     .pPoolSizes = sizes};
  MUST(vkCreateDescriptorPool(gpu.device, &pool, NULL, &program->pool));
  VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = program->pool,
                                     .descriptorSetCount = 1,
                                     .pSetLayouts = &program->set_layout};
  MUST(vkAllocateDescriptorSets(gpu.device, &set, &program->set));
  for (uint32_t i = 0; i < program->binding_count; i++) {
    const Binding *binding = &program->bindings[i];
    VkDescriptorImageInfo image = {.imageView = binding->view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {.buffer = binding->own.buffer, .range = VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = program->set,
                                  .dstBinding = i,
                                  .descriptorCount = 1,
                                  .descriptorType = binding->type,
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
  }
}

// As `glslc -O` compiles it.
static VkShaderModule compile(lua_State *L, const char *source) {
  shaderc_compiler_t compiler = shaderc_compiler_initialize();
  shaderc_compile_options_t options = shaderc_compile_options_initialize();
  shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
  shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  shaderc_compilation_result_t spirv = shaderc_compile_into_spv(
      compiler, source, strlen(source), shaderc_compute_shader, "shader", "main", options);
  shaderc_compile_options_release(options);
  shaderc_compiler_release(compiler);
  if (shaderc_result_get_compilation_status(spirv) != shaderc_compilation_status_success)
    luaL_error(L, "bare Vulkan: %s", shaderc_result_get_error_message(spirv));
  VkShaderModuleCreateInfo create = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = shaderc_result_get_length(spirv),
                                     .pCode = (const uint32_t *)shaderc_result_get_bytes(spirv)};
  VkShaderModule module;
  MUST(vkCreateShaderModule(gpu.device, &create, NULL, &module));
  shaderc_result_release(spirv);
  return module;
}

static void make_pipeline(lua_State *L, Program *program, const char *source) {
  VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, program->pushed_size};
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &program->set_layout,
                                       .pushConstantRangeCount = program->pushed_size > 0,
                                       .pPushConstantRanges = &pushed};
  MUST(vkCreatePipelineLayout(gpu.device, &layout, NULL, &program->layout));
  VkComputePipelineCreateInfo create = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = compile(L, source),
                .pName = "main"},
      .layout = program->layout};
  MUST(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &create, NULL, &program->pipeline));
  vkDestroyShaderModule(gpu.device, create.stage.module, NULL);
}

// Arguments: the device's name, the source, a list of {kind, bytes, width} by binding, the bytes of the push
// constants, and the groups along x and y.
static int new_program(lua_State *L) {
  if (!gpu.timestamps)
    open_device(L, luaL_checkstring(L, 1));
  size_t pushed_size;
  const char *source = luaL_checkstring(L, 2), *pushed = luaL_checklstring(L, 4, &pushed_size);
  luaL_argcheck(L, luaL_len(L, 3) <= MOST_BINDINGS, 3, "too many bindings");
  luaL_argcheck(L, pushed_size <= MOST_PUSHED, 4, "too many push constants");
  Program *program = lua_newuserdatauv(L, sizeof *program, 0);
  *program = (Program){.binding_count = (uint32_t)luaL_len(L, 3),
                       .groups = {(uint32_t)luaL_checkinteger(L, 5), (uint32_t)luaL_checkinteger(L, 6), 1},
                       .pushed_size = (uint32_t)pushed_size};
  memcpy(program->pushed, pushed, pushed_size);
  luaL_setmetatable(L, PROGRAM);
  for (uint32_t i = 0; i < program->binding_count; i++) {
    lua_geti(L, 3, i + 1);
    make_binding(L, &program->bindings[i]);
    lua_pop(L, 1);
  }
  make_set(L, program);
  make_pipeline(L, program, source);
  return 1;
}

static int start(lua_State *L) {
  Program *program = luaL_checkudata(L, 1, PROGRAM);
  program->has_dispatched = false;
  begin(L);
  vkCmdResetQueryPool(gpu.commands, gpu.timestamps, 0, 2);
  vkCmdWriteTimestamp(gpu.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu.timestamps, 0);
  vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
  vkCmdBindDescriptorSets(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1, &program->set,
                          0, NULL);
  return 0;
}

static int dispatch(lua_State *L) {
  Program *program = luaL_checkudata(L, 1, PROGRAM);
  if (program->has_dispatched)
    barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
  program->has_dispatched = true;
  if (program->pushed_size > 0)
    vkCmdPushConstants(gpu.commands, program->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, program->pushed_size,
                       program->pushed);
  vkCmdDispatch(gpu.commands, program->groups[0], program->groups[1], program->groups[2]);
  return 0;
}

// Runs the dispatches since `start`, and returns their seconds on the device.
static int finish(lua_State *L) {
  vkCmdWriteTimestamp(gpu.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu.timestamps, 1);
  submit_and_wait(L);
  uint64_t ticks[2];
  MUST(vkGetQueryPoolResults(gpu.device, gpu.timestamps, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                             VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
  lua_pushnumber(L, (double)((ticks[1] - ticks[0]) & gpu.timestamp_mask) *
                        gpu.properties.limits.timestampPeriod * 1e-9);
  return 1;
}

// Gives each binding the bytes that it was made with, runs one dispatch, and downloads the last binding.
static int run_afresh(lua_State *L) {
  Program *program = luaL_checkudata(L, 1, PROGRAM);
  for (uint32_t i = 0; i < program->binding_count; i++)
    transfer(L, &program->bindings[i], true);
  start(L);
  dispatch(L);
  submit_and_wait(L);
  transfer(L, &program->bindings[program->binding_count - 1], false);
  return 0;
}

// The float at an index, from 0, of what `run_afresh` downloaded.
static int output_at(lua_State *L) {
  const Program *program = luaL_checkudata(L, 1, PROGRAM);
  const Binding *output = &program->bindings[program->binding_count - 1];
  size_t index = (size_t)luaL_checkinteger(L, 2);
  luaL_argcheck(L, index < output->size / sizeof(float), 2, "outside the output");
  lua_pushnumber(L, ((const float *)output->mapped)[index]);
  return 1;
}

static void destroy_buffer(Buffer buffer) {
  vkDestroyBuffer(gpu.device, buffer.buffer, NULL);
  vkFreeMemory(gpu.device, buffer.memory, NULL);
}

static int free_program(lua_State *L) {
  Program *program = luaL_checkudata(L, 1, PROGRAM);
  vkDestroyPipeline(gpu.device, program->pipeline, NULL);
  vkDestroyPipelineLayout(gpu.device, program->layout, NULL);
  vkDestroyDescriptorPool(gpu.device, program->pool, NULL);
  vkDestroyDescriptorSetLayout(gpu.device, program->set_layout, NULL);
  for (uint32_t i = 0; i < program->binding_count; i++) {
    vkDestroyImageView(gpu.device, program->bindings[i].view, NULL);
    vkDestroyImage(gpu.device, program->bindings[i].image, NULL);
    destroy_buffer(program->bindings[i].own);
    destroy_buffer(program->bindings[i].staging);
  }
  lua_pushnil(L);
  lua_setmetatable(L, 1);
  return 0;
}

int luaopen_bare_vulkan(lua_State *L) {
  static const luaL_Reg METHODS[] = {
      {"start", start},         {"dispatch", dispatch}, {"finish", finish}, {"run_afresh", run_afresh},
      {"output_at", output_at}, {"free", free_program}, {NULL, NULL}};
  luaL_newmetatable(L, PROGRAM);
  luaL_newlib(L, METHODS);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, new_program);
  return 1;
}
