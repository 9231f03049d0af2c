//! `.wgnav` files as Bevy assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, UntypedAssetId, VisitAssetDependencies};
use bevy::prelude::*;

use crate::world::NavWorld;

bevy::reflect::impl_type_path!((in wayglass) NavWorld);

impl Asset for NavWorld {}

impl VisitAssetDependencies for NavWorld {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

/// Registers the asset type and its loader, unless the app has no asset server or they are already registered.
pub(crate) fn register_asset(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<NavWorld>>() {
        app.init_asset::<NavWorld>().register_asset_loader(Loader);
    }
}

/// An asset's `.meta` file names its loader by this type path.
#[derive(TypePath)]
#[type_path = "wayglass::plugin::asset"]
struct Loader;

impl AssetLoader for Loader {
    type Asset = NavWorld;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<NavWorld> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavWorld::from_bytes(&bytes)?)
    }

    fn extensions(&self) -> &[&str] {
        &["wgnav", "WGNAV"]
    }
}
