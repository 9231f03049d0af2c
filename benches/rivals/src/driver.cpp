// Recast, Detour and DetourCrowd behind a few C functions, for an agent of wayglass's default size.

#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <malloc.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

namespace {

constexpr float RADIUS = 0.4f, HEIGHT = 1.8f, STEP = 0.4f, SLOPE = 45, CELL = 0.2f, CELL_HEIGHT = 0.1f;
constexpr int MOST_POLYGONS = 2048;
// Smaller islands are dropped. `MIN_ISLAND` in mesh_only.rs is the same area in square metres.
constexpr int MIN_REGION_CELLS = 8 * 8;

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

struct Rival {
    Owned<dtNavMesh> mesh{dtAllocNavMesh(), dtFreeNavMesh};
    Owned<dtNavMeshQuery> query{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
    Owned<dtCrowd> crowd{dtAllocCrowd(), dtFreeCrowd};
    dtQueryFilter filter;

    dtPolyRef snap(const float *point, float *snapped) const {
        const float reach[3] = {1, 2, 1};
        dtPolyRef polygon = 0;
        query->findNearestPoly(point, reach, &filter, &polygon, snapped);
        return polygon;
    }
};

size_t count_islands(const dtNavMesh &mesh, const dtMeshTile &tile) {
    std::vector<bool> is_seen(tile.header->polyCount);
    size_t islands = 0;
    for (unsigned seed = 0; seed < is_seen.size(); ++seed) {
        islands += !is_seen[seed];
        for (std::vector<unsigned> open{seed}; !open.empty();) {
            const unsigned polygon = open.back();
            open.pop_back();
            if (is_seen[polygon]) continue;
            is_seen[polygon] = true;
            for (unsigned link = tile.polys[polygon].firstLink; link != DT_NULL_LINK; link = tile.links[link].next)
                open.push_back(mesh.decodePolyIdPoly(tile.links[link].ref));
        }
    }
    return islands;
}

struct Tile {
    unsigned char *data;
    int size, polygons;
};

// Bakes the triangles inside a box, whose outer `border` cells are only looked at. It has no data if that fails.
Tile bake_tile(const float *corners, int triangles, const float *min, const float *max, int border, int x, int z) {
    rcContext context(false);
    int width, depth;
    rcCalcGridSize(min, max, CELL, &width, &depth);
    const int headroom = std::lround(HEIGHT / CELL_HEIGHT), step = std::lround(STEP / CELL_HEIGHT);

    std::vector<int> indices(3 * triangles);
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<unsigned char> areas(triangles);
    rcMarkWalkableTriangles(&context, SLOPE, corners, 3 * triangles, indices.data(), triangles, areas.data());

    Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!rcCreateHeightfield(&context, *solid, width, depth, min, max, CELL, CELL_HEIGHT) ||
        !rcRasterizeTriangles(&context, corners, areas.data(), triangles, *solid, step))
        return {};
    rcFilterLowHangingWalkableObstacles(&context, step, *solid);
    rcFilterLedgeSpans(&context, headroom, step, *solid);
    rcFilterWalkableLowHeightSpans(&context, headroom, *solid);
    if (!rcBuildCompactHeightfield(&context, headroom, step, *solid, *open) ||
        !rcErodeWalkableArea(&context, std::lround(RADIUS / CELL), *open) || !rcBuildDistanceField(&context, *open) ||
        !rcBuildRegions(&context, *open, border, MIN_REGION_CELLS, 20 * 20) ||
        !rcBuildContours(&context, *open, 1.3f, std::lround(12 / CELL), *contours) ||
        !rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) ||
        !rcBuildPolyMeshDetail(&context, *polygons, *open, 6 * CELL, CELL_HEIGHT, *detail))
        return {};
    std::fill_n(polygons->flags, polygons->npolys, 1);

    dtNavMeshCreateParams tile{};
    tile.verts = polygons->verts, tile.vertCount = polygons->nverts;
    tile.polys = polygons->polys, tile.polyCount = polygons->npolys, tile.nvp = polygons->nvp;
    tile.polyAreas = polygons->areas, tile.polyFlags = polygons->flags;
    tile.detailMeshes = detail->meshes;
    tile.detailVerts = detail->verts, tile.detailVertsCount = detail->nverts;
    tile.detailTris = detail->tris, tile.detailTriCount = detail->ntris;
    tile.walkableHeight = HEIGHT, tile.walkableRadius = RADIUS, tile.walkableClimb = STEP;
    tile.cs = CELL, tile.ch = CELL_HEIGHT, tile.buildBvTree = true;
    tile.tileX = x, tile.tileY = z;
    rcVcopy(tile.bmin, polygons->bmin), rcVcopy(tile.bmax, polygons->bmax);
    Tile baked{nullptr, 0, polygons->npolys};
    return dtCreateNavMeshData(&tile, &baked.data, &baked.size) ? baked : Tile{};
}

} // namespace

// Bakes one untiled mesh, which is the quickest to bake and to search. It is null if that fails.
extern "C" Rival *rival_bake(const float *corners, int triangles) {
    float min[3], max[3];
    rcCalcBounds(corners, 3 * triangles, min, max);
    max[1] += HEIGHT;
    const Tile tile = bake_tile(corners, triangles, min, max, 0, 0, 0);
    auto rival = std::make_unique<Rival>();
    if (!tile.data || dtStatusFailed(rival->mesh->init(tile.data, tile.size, DT_TILE_FREE_DATA)) ||
        dtStatusFailed(rival->query->init(rival->mesh.get(), MOST_POLYGONS)))
        return nullptr;
    return rival.release();
}

// Reads the tiles of a file from RecastDemo. It is null if Detour refuses any part of it.
extern "C" Rival *rival_load(const unsigned char *bytes) {
    const auto read = [&bytes](void *into, size_t size) { std::memcpy(into, bytes, size), bytes += size; };
    struct { int magic, version, tiles; dtNavMeshParams layout; } header;
    read(&header, sizeof header);
    auto rival = std::make_unique<Rival>();
    if (std::memcmp(&header.magic, "TESM", 4) || header.version != 1 || dtStatusFailed(rival->mesh->init(&header.layout)))
        return nullptr;
    for (int index = 0; index < header.tiles; ++index) {
        struct { dtTileRef reference; int size; } tile;
        read(&tile, sizeof tile);
        auto *data = static_cast<unsigned char *>(dtAlloc(tile.size, DT_ALLOC_PERM));
        read(data, tile.size);
        if (dtStatusFailed(rival->mesh->addTile(data, tile.size, DT_TILE_FREE_DATA, tile.reference, nullptr))) return nullptr;
    }
    return dtStatusFailed(rival->query->init(rival->mesh.get(), 65535)) ? nullptr : rival.release();
}

// Whether there is floor near a point, and if so, where.
extern "C" bool rival_snap(const Rival *rival, const float *point, float *snapped) { return rival->snap(point, snapped); }

extern "C" void rival_free(Rival *rival) { delete rival; }

struct MeshSize {
    size_t polygons, bytes, islands;
};

// Besides the data of its one tile, a dtNavMesh allocates itself, a record of the tile, and a look-up table of one entry.
extern "C" MeshSize rival_size(const Rival *rival) {
    const dtNavMesh &mesh = *rival->mesh;
    const dtMeshTile &tile = *mesh.getTile(0);
    const size_t bytes = tile.dataSize + sizeof(dtNavMesh) + sizeof(dtMeshTile) + sizeof(dtMeshTile *);
    return {size_t(tile.header->polyCount), bytes, count_islands(mesh, tile)};
}

// Bakes square tiles of `side` cells, as RecastDemo does, and adds up their sizes. It does not count islands.
extern "C" MeshSize rival_bake_tiles(const float *corners, int triangles, int side) {
    float min[3], max[3];
    rcCalcBounds(corners, 3 * triangles, min, max);
    const int border = std::lround(RADIUS / CELL) + 3;
    const float metres = side * CELL, margin = border * CELL;
    const auto index = [&](float at, int axis) { return rcMax(0, int((at - min[axis]) / metres)); };
    const int columns = index(max[0] + margin, 0) + 1, rows = index(max[2] + margin, 2) + 1;
    std::vector<std::vector<float>> buckets(columns * rows);
    for (const float *triangle = corners; triangle < corners + 9 * triangles; triangle += 9) {
        float low[3], high[3];
        rcCalcBounds(triangle, 3, low, high);
        for (int z = index(low[2] - margin, 2); z <= index(high[2] + margin, 2); ++z)
            for (int x = index(low[0] - margin, 0); x <= index(high[0] + margin, 0); ++x)
                buckets[z * columns + x].insert(buckets[z * columns + x].end(), triangle, triangle + 9);
    }
    MeshSize total{};
    for (int key = 0; key < columns * rows; ++key) {
        const int x = key % columns, z = key / columns;
        const float low[3] = {min[0] + x * metres - margin, min[1], min[2] + z * metres - margin};
        const float high[3] = {low[0] + metres + 2 * margin, max[1] + HEIGHT, low[2] + metres + 2 * margin};
        const Tile tile = bake_tile(buckets[key].data(), buckets[key].size() / 9, low, high, border, x, z);
        total.polygons += tile.polygons, total.bytes += tile.size;
        dtFree(tile.data);
    }
    return total;
}

// The length in plan view of the straight path between two points, or -1 if there is no complete one.
extern "C" float rival_path(const Rival *rival, const float *start, const float *goal) {
    float from[3], to[3], points[3 * 256], length = 0;
    dtPolyRef corridor[MOST_POLYGONS], first = rival->snap(start, from), last = rival->snap(goal, to);
    int polygons = 0, count = 0;
    rival->query->findPath(first, last, from, to, &rival->filter, corridor, &polygons, MOST_POLYGONS);
    if (polygons == 0 || corridor[polygons - 1] != last) return -1;
    rival->query->findStraightPath(from, to, corridor, polygons, points, nullptr, nullptr, &count, 256);
    for (float *point = points + 3; point < points + 3 * count; point += 3)
        length += std::sqrt(rcSqr(point[0] - point[-3]) + rcSqr(point[2] - point[-1]));
    return length;
}

// `trips` has a start and a goal for each agent.
extern "C" void rival_gather(Rival *rival, const float *trips, int agents) {
    rival->crowd->init(agents, RADIUS, rival->mesh.get());
    dtObstacleAvoidanceParams high = *rival->crowd->getObstacleAvoidanceParams(0);
    high.velBias = 0.5f, high.adaptiveDivs = 7, high.adaptiveRings = 3, high.adaptiveDepth = 3;
    rival->crowd->setObstacleAvoidanceParams(0, &high);

    dtCrowdAgentParams agent{};
    agent.radius = RADIUS, agent.height = HEIGHT, agent.maxAcceleration = 10, agent.maxSpeed = 2;
    agent.collisionQueryRange = 1.6f, agent.pathOptimizationRange = 30 * RADIUS;
    agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    for (const float *trip = trips; trip < trips + 6 * agents; trip += 6) {
        float goal[3];
        const dtPolyRef polygon = rival->snap(trip + 3, goal);
        rival->crowd->requestMoveTarget(rival->crowd->addAgent(trip, &agent), polygon, goal);
    }
}

extern "C" void rival_tick(Rival *rival, float seconds) { rival->crowd->update(seconds, nullptr); }

extern "C" void rival_position(Rival *rival, int agent, float *position) { rcVcopy(position, rival->crowd->getAgent(agent)->npos); }

// Rust's allocator is malloc too, so this measures both sides alike.
extern "C" size_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
